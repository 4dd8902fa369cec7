package tools

// HealthReport says how the server is doing.
type HealthReport struct {
	// "ok" while the server answers.
	Status string `json:"status"`
}

// Health reports that the server is running. Use it to check the connection.
func Health() HealthReport {
	return HealthReport{Status: "ok"}
}
