package tab

// Errors lists what went wrong since the last call: errors in the console, missing parts and requests to other hosts.
// It is for a page whose markup is a library's. Faults includes them.
func (b *Tab) Errors() []string { return b.seen.takeFaults() }
