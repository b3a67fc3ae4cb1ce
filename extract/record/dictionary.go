package record

import "sync"

// ContextID numbers a Context in a Dictionary.
type ContextID int32

// Context is what was in force when a row was written. An unknown part is empty.
type Context struct {
	Cwd    string `db:"cwd"`
	Branch string `db:"branch"`
	Model  string `db:"model"`
	Attributes
}

// Attributes say how a client was being used. Each is a short name, and empty when unknown.
type Attributes struct {
	// Tier is the price tier, such as "fast" or "priority". The standard tier is empty.
	Tier string `db:"tier"`
	// Region is where the request was served, if the client asked for a place.
	Region string `db:"region"`
	// Biller is who billed the request, such as "openai" or "bedrock".
	Biller string `db:"biller"`
	// Skill is the skill or slash command that the work is attributed to.
	Skill     string `db:"skill"`
	AgentType string `db:"agent_type"`
	// Entry is how the client was started, such as "cli" or "sdk-ts".
	Entry         string `db:"entry"`
	Effort        string `db:"effort"`
	ClientVersion string `db:"client_version"`
	// CacheMissReason is the cause that the server gave for a response's cache miss.
	CacheMissReason string `db:"cache_miss_reason"`
}

// KindID numbers a Kind in a Dictionary.
type KindID int32

// Kind is a row's type and role as its client names them. For a tool call, Type is the tool's name
// and Subtype its MCP server.
type Kind struct {
	Type    string `db:"type"`
	Subtype string `db:"subtype"`
	Role    string `db:"role"`
}

// Dictionary numbers the strings that rows repeat, so that rows hold no pointers and stay narrow.
// The numbers mean nothing outside one store.
type Dictionary struct {
	Contexts Numbering[Context]
	Kinds    Numbering[Kind]
}

// Numbering returns each distinct value the next number. It is safe for concurrent use.
type Numbering[T comparable] struct {
	mutex   sync.Mutex
	values  []T
	numbers map[T]int32
}

// Restore starts the numbering from stored values, each at its number.
func (n *Numbering[T]) Restore(values []T) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.values, n.numbers = values, make(map[T]int32, len(values))
	for number, value := range values {
		n.numbers[value] = int32(number)
	}
}

// Number returns the value's number, adding the value if it is new.
func (n *Numbering[T]) Number(value T) int32 {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	number, known := n.numbers[value]
	if !known {
		if n.numbers == nil {
			n.numbers = map[T]int32{}
		}
		number = int32(len(n.values))
		n.numbers[value] = number
		n.values = append(n.values, value)
	}
	return number
}

// Values lists the values by number. The caller must not change them.
func (n *Numbering[T]) Values() []T {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return n.values
}
