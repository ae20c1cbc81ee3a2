package idempotency

import (
	"context"
	"fmt"

	"github.com/paraph/paraph/internal/aws/keyring"
)

// StoredText returns the headers and the body of an answer that is stored for an API key, for whoever must search it.
func StoredText(ctx context.Context, secrets *keyring.Keyring, keyID string, stored []byte) (string, error) {
	answer, err := decrypt(ctx, secrets, stored, keyID)
	if err != nil {
		return "", err
	}
	return fmt.Sprintln(answer.Header, string(answer.Body)), nil
}
