package plan

import "fmt"

// Change is one way in which the source differs from the plan.
type Change struct {
	Kind ChangeKind
	// Subject is an operation, as in "GET /orders/{id}", or a key of the plan.
	Subject string
	Tool    string
	Detail  string
}

// ChangeKind is a class of Change.
type ChangeKind string

// The kinds of change.
const (
	New     ChangeKind = "new"
	Gone    ChangeKind = "gone"
	Changed ChangeKind = "changed"
	Riskier ChangeKind = "riskier"
	// Failing is a tool that no longer verifies.
	Failing ChangeKind = "failing"
	// Added is an operation that the plan knew and did not expose.
	Added ChangeKind = "added"
	// Held is a change in where credentials go. A refresh never makes it.
	Held ChangeKind = "held"
)

func (c Change) String() string {
	line := fmt.Sprintf("%-8s %s", c.Kind, OneLine(c.Subject, 200))
	if c.Tool != "" {
		line += " (" + OneLine(c.Tool, maxName) + ")"
	}
	if c.Detail != "" {
		line += ": " + OneLine(c.Detail, 600)
	}
	return line
}
