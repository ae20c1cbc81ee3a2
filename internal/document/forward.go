package document

import "time"

// Forward is one person who had a signer's turn and handed it on.
type Forward struct {
	Email string    `json:"email"`
	Name  string    `json:"name,omitempty"`
	At    time.Time `json:"at"`
	// FirstLink and LastLink are the generations of the links that were theirs.
	FirstLink int `json:"first_link"`
	LastLink  int `json:"last_link"`
	// To is the address that they gave. A correction can have changed the signer's since.
	To string `json:"to"`
}
