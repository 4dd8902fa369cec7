package domain

// Result is the answer to one call.
type Result struct {
	// JSON is the envelope, or the value that a Func returned.
	JSON JSON
	// Structured is the same as an object. It is empty where it would break the
	// tool's output schema.
	Structured JSON
	// Err is set if the call failed. JSON then holds it too.
	Err *Error
	// Media goes with the envelope when the reply is not text.
	Media *Media
}

// Envelope is the form of every result but a Func's.
type Envelope struct {
	// Status is "success" or "error".
	Status string `json:"status"`
	Data   JSON   `json:"data,omitempty"`
	Error  *Error `json:"error,omitempty"`
	URL    string `json:"url,omitempty"`
	// Omitted counts the items that follow those in Data, where that is known.
	Omitted    int    `json:"omitted,omitempty"`
	NextCursor string `json:"next_cursor,omitempty"`
	// Note says how Data falls short of the whole, where that is not plain.
	Note string `json:"note,omitempty"`
}
