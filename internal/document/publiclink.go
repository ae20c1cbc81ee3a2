package document

import "time"

// PublicLink lets anyone ask for a document from a template.
type PublicLink struct {
	ID string `json:"id"`
	Owner
	CreatedAt time.Time `json:"created_at"`
}
