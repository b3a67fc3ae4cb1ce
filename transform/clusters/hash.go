package clusters

import (
	"encoding/binary"

	"astore/extract/record"
	"astore/transform/internal/sliceutil"
	"astore/transform/projects"
	"astore/transform/sessions"
)

// hasher hashes what package ownership reads of sessions. A field that it begins to read belongs here.
type hasher struct {
	timeline *projects.Timeline
	digests  map[hostFolder]record.Key
	// hosts are those of the current cluster. A row can be credited to any host that has a copy of it.
	hosts []string
	input []byte
}

type hostFolder struct{ host, cwd string }

func newHasher(timeline *projects.Timeline) *hasher {
	return &hasher{timeline: timeline, digests: map[hostFolder]record.Key{}}
}

func (h *hasher) hash(nodes []*sessions.Node) record.Key {
	h.input = h.input[:0]
	h.hosts = h.hosts[:0]
	for _, n := range nodes {
		h.hosts = sliceutil.InsertSorted(h.hosts, n.Host)
		for _, observation := range n.Observations {
			h.hosts = sliceutil.InsertSorted(h.hosts, observation.Host)
		}
	}
	for _, n := range nodes {
		h.addSession(n)
	}
	return record.HashOf(h.input)
}

func (h *hasher) addSession(n *sessions.Node) {
	h.addTexts(n.ID, n.ProviderSessionID, n.Path, n.Host, n.Title, n.Model, n.Top.ID)
	h.addTexts(string(n.Lineage.Relation), n.Lineage.Parent, n.Lineage.Ancestor)
	h.addNumbers(int64(n.Born), int64(n.End), int64(len(n.Parents)), int64(len(n.Observations)))
	h.addFlags(n.IsCopy, n.ReportsCacheReads)
	h.addFolder(n.Cwd)
	for _, parent := range n.Parents {
		h.addTexts(parent.ID)
	}
	for move := n.Move; move != nil; move = move.Earlier {
		h.addNumbers(int64(move.Until))
		h.addFolder(move.Cwd)
	}
	for _, o := range n.Observations {
		h.addNumbers(int64(o.Key), int64(o.Pass), int64(o.FileRecord.Pass))
		h.addTexts(o.Host, o.Path, o.AgentID)
		h.addFlags(o.Present, o == n.Best)
		for _, cwd := range o.Summary.Cwds {
			h.addFolder(cwd)
		}
	}
}

func (h *hasher) addFolder(cwd string) {
	for _, host := range h.hosts {
		key := hostFolder{host: host, cwd: cwd}
		digest, isKnown := h.digests[key]
		if !isKnown {
			digest = h.timeline.Digest(host, cwd)
			h.digests[key] = digest
		}
		h.addNumbers(int64(digest))
	}
}

func (h *hasher) addTexts(texts ...string) {
	for _, text := range texts {
		h.addNumbers(int64(len(text)))
		h.input = append(h.input, text...)
	}
}

func (h *hasher) addNumbers(numbers ...int64) {
	for _, number := range numbers {
		h.input = binary.LittleEndian.AppendUint64(h.input, uint64(number))
	}
}

func (h *hasher) addFlags(flags ...bool) {
	for _, isSet := range flags {
		var value byte
		if isSet {
			value = 1
		}
		h.input = append(h.input, value)
	}
}
