package keyring

import "context"

// BrowserKey returns the AES key with which one person's browser keeps the entries that it could not send yet.
// It outlasts their links, and nobody else's link leads to it.
func (k *Keyring) BrowserKey(ctx context.Context, entriesOwner string) ([]byte, error) {
	id, err := k.currentID(ctx)
	if err != nil {
		return nil, err
	}
	return k.derive(ctx, id, "unsent entries "+entriesOwner)
}
