package compat

import "encoding/json"

// sidecarMetadata is the metadata object of a sidecar's line. People put in it what they like, so
// its values are passed on as they were written.
type sidecarMetadata map[string]json.RawMessage

// parseSidecarMetadata never fails, so that a bad sidecar cannot spoil an export: text that is no
// JSON object is kept as a string, under the key "unparsed".
func parseSidecarMetadata(written []byte) sidecarMetadata {
	var metadata sidecarMetadata
	err := json.Unmarshal(written, &metadata)
	if err != nil || metadata == nil {
		metadata = sidecarMetadata{}
		metadata.setText("unparsed", string(written))
	}
	return metadata
}

// setText sets a key, unless the text is empty.
func (m sidecarMetadata) setText(key, text string) {
	if text != "" {
		m[key], _ = json.Marshal(text) // Any string can be encoded.
	}
}

// setList sets a key, unless the list is empty.
func (m sidecarMetadata) setList(key string, list []string) {
	if len(list) > 0 {
		m[key], _ = json.Marshal(list) // Any strings can be encoded.
	}
}
