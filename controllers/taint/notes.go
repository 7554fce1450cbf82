package taint

import "sync"

// notes holds what this process remembers of each node. Losing it costs no more than a repeated Event.
type notes struct {
	mu    sync.Mutex
	nodes map[string]note
}

type note struct {
	// arrived marks a node that came with a record, and has not been announced yet.
	arrived bool
	// complaint is the last thing said about an unreadable record.
	complaint string
}

// edit changes a node's note, and returns it as it was.
func (n *notes) edit(node string, change func(*note)) note {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.nodes == nil {
		n.nodes = map[string]note{}
	}
	before := n.nodes[node]
	after := before
	change(&after)
	if n.nodes[node] = after; after == (note{}) {
		delete(n.nodes, node)
	}
	return before
}

func (n *notes) forget(node string) {
	n.edit(node, func(old *note) { *old = note{} })
}

func (n *notes) arrived(node string) {
	n.edit(node, func(note *note) { note.arrived = true })
}

// takeArrival is true once for a node that arrived.
func (n *notes) takeArrival(node string) bool {
	return n.edit(node, func(note *note) { note.arrived = false }).arrived
}

// complain tells whether a complaint about a node is news. An empty one withdraws the last.
func (n *notes) complain(node, complaint string) bool {
	return n.edit(node, func(note *note) { note.complaint = complaint }).complaint != complaint
}
