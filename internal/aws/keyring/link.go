package keyring

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/document"
)

// Link is what a signing link's token stands for. The token is derived from it, and so is never stored.
type Link struct {
	DocumentID string
	// SignerID is a signer, or someone in cc.
	SignerID   string
	Generation int
}

// A token is: format, key id, document, signer, generation, and a truncated HMAC of all that.
const (
	tokenFormat = 1
	bodyLength  = 1 + 1 + 16 + 16 + 4
	macLength   = 16
)

// TokenLength is the number of characters in a token.
const TokenLength = ((bodyLength+macLength)*8 + 5) / 6

var tokenEncoding = base64.RawURLEncoding.Strict()

// Token returns the last part of a link's URL.
func (k *Keyring) Token(ctx context.Context, link Link) (string, error) {
	id, err := k.currentID(ctx)
	documentID, documentErr := uuid.Parse(link.DocumentID)
	signerID, signerErr := uuid.Parse(link.SignerID)
	if err := errors.Join(err, documentErr, signerErr); err != nil {
		return "", err
	}
	body := slices.Concat([]byte{tokenFormat, id}, documentID[:], signerID[:])
	body = binary.BigEndian.AppendUint32(body, uint32(link.Generation))
	mac, err := k.linkMAC(ctx, body)
	return tokenEncoding.EncodeToString(append(body, mac...)), err
}

// OpenToken is the reverse of Token. A token that Paraph did not make is document.ErrUnknownLink.
func (k *Keyring) OpenToken(ctx context.Context, token string) (Link, error) {
	raw, ok := decode(token, bodyLength+macLength)
	if !ok || raw[0] != tokenFormat {
		return Link{}, document.ErrUnknownLink
	}
	mac, err := k.linkMAC(ctx, raw[:bodyLength])
	if err != nil && !errors.Is(err, errUnknownKey) {
		return Link{}, err
	}
	if !hmac.Equal(mac, raw[bodyLength:]) {
		return Link{}, document.ErrUnknownLink
	}
	return Link{
		DocumentID: uuid.UUID(raw[2:18]).String(),
		SignerID:   uuid.UUID(raw[18:34]).String(),
		Generation: int(binary.BigEndian.Uint32(raw[34:])),
	}, nil
}

func decode(text string, length int) ([]byte, bool) {
	raw, err := tokenEncoding.DecodeString(text)
	// The decoder skips line ends, which would give one value many spellings.
	return raw, err == nil && len(raw) == length && len(text) == tokenEncoding.EncodedLen(length)
}

func (k *Keyring) linkMAC(ctx context.Context, body []byte) ([]byte, error) {
	return k.mac(ctx, body[1], "links", body)
}

func (k *Keyring) mac(ctx context.Context, id byte, purpose string, body []byte) ([]byte, error) {
	key, err := k.derive(ctx, id, purpose)
	if err != nil {
		return nil, err
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(body)
	return mac.Sum(nil)[:macLength], nil
}
