package loginmail

import (
	"context"

	"github.com/paraph/paraph/internal/aws/keyring"
	"github.com/paraph/paraph/internal/aws/store"
)

// AddressIn returns the address that a login mail holds until the mail function has looked for its account, and else nothing.
func AddressIn(ctx context.Context, secrets *keyring.Keyring, mail *store.Mail) (string, error) {
	if mail.AccountID != "" || mail.Secret == nil {
		return "", nil
	}
	email, err := secrets.Decrypt(ctx, mail.Secret, addressLabel)
	return string(email), err
}
