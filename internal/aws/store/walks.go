package store

import (
	"context"
	"errors"
	"time"
)

// Walk is how far a pass over all stored documents has come.
type Walk struct {
	// Source counts the listings that have been read to their end.
	Source int `json:"source"`
	// After is the id of the last document that was visited in the present listing.
	After string `json:"after,omitempty"`
	// Again is when the next pass may begin, if this one has passed over a document.
	Again time.Time `json:"again,omitzero"`

	version int
}

// Restart goes back to before the first document.
func (w *Walk) Restart() { *w = Walk{version: w.version} }

func walkKey(name string) key { return key{"WALK#" + name, "WALK"} }

// Walk returns the walk of that name, which is at its start if it was never saved.
func (s *Store) Walk(ctx context.Context, name string) (Walk, error) {
	var walk Walk
	it, err := s.get(ctx, walkKey(name), &walk)
	if errors.Is(err, ErrNotFound) {
		return Walk{}, nil
	}
	walk.version = it.Version
	return walk, err
}

// SaveWalk writes a walk that was read with Walk, or returns ErrConflict if it has changed since.
func (s *Store) SaveWalk(ctx context.Context, name string, walk Walk) error {
	return s.apply(ctx, s.put(newItem(walkKey(name), walk.version+1, walk)))
}
