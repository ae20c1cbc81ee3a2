// Package sealkey keeps the identity that seals documents: for each mode, a key and the chain that certifies it.
// The key is in KMS, or in a PKCS#12 file in Secrets Manager.
package sealkey

import (
	"context"
	"crypto"
	"crypto/x509"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/internal/settings"
)

// The modes. Each has a key and a certificate of its own.
const (
	Live = "live"
	Test = "test"
)

// cacheLife bounds how long another process goes on using a certificate that was replaced or removed.
const cacheLife = time.Minute

// ErrUnavailable means that a mode cannot seal: its certificate is missing, unreadable, not yet valid or expired.
var ErrUnavailable = errors.New("no usable seal certificate")

// Keys reads and changes the identities of one stack. It is safe for concurrent use.
type Keys struct {
	s3           *s3.Client
	kms          *kms.Client
	aws          aws.Config
	bucket       string
	secretPrefix string
	keyIDs       map[string]string
	now          func() time.Time

	mu    sync.Mutex
	cache map[string]cached
}

type cached struct {
	identity identity
	readAt   time.Time // wall time
}

// identity is a decoded record. Its chain starts with the leaf and is never empty.
type identity struct {
	key   keySource
	chain []*x509.Certificate
}

// New returns the stack's Keys. Certificates are judged at the time that now gives.
func New(cfg aws.Config, s settings.Settings, now func() time.Time) *Keys {
	return &Keys{
		s3:           s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = cfg.BaseEndpoint != nil }),
		kms:          kms.NewFromConfig(cfg),
		aws:          cfg,
		bucket:       s.FilesBucket,
		secretPrefix: s.SealSecretPrefix,
		keyIDs:       map[string]string{Live: s.LiveKeyID, Test: s.TestKeyID},
		now:          now,
		cache:        map[string]cached{},
	}
}

// Check returns an error that wraps ErrUnavailable and the cause if the mode cannot seal now.
// It calls only S3, whose own failure is another error.
func (k *Keys) Check(ctx context.Context, mode string) error {
	_, err := k.usable(ctx, mode)
	return err
}

// Identity returns the mode's signer and its chain, leaf first, or the error that Check would return.
// A KMS signer calls KMS under ctx, and needs no permission but kms:Sign. A PKCS#12 key is read anew each time.
func (k *Keys) Identity(ctx context.Context, mode string) (crypto.Signer, []*x509.Certificate, error) {
	id, err := k.usable(ctx, mode)
	if err != nil {
		return nil, nil, err
	}
	if id.key.PKCS12 != nil {
		key, err := k.secretKey(ctx, *id.key.PKCS12)
		if err != nil {
			return nil, nil, fmt.Errorf("%w for %s mode: %w", ErrUnavailable, mode, err)
		}
		return key, id.chain, nil
	}
	return &signer{ctx: ctx, kms: k.kms, keyID: id.key.KMSKeyID, public: id.chain[0].PublicKey}, id.chain, nil
}

// Install makes chain, leaf first, the mode's certificate. It refuses a leaf that does not certify the mode's KMS key,
// and a chain that is out of order.
func (k *Keys) Install(ctx context.Context, mode string, chain []*x509.Certificate) error {
	if len(chain) == 0 {
		return errors.New("the chain holds no certificate")
	}
	public, err := k.publicKey(ctx, mode)
	if err != nil {
		return err
	}
	if !public.Equal(chain[0].PublicKey) {
		return fmt.Errorf("the first certificate, %q, is not for the %s KMS key", chain[0].Subject.CommonName, mode)
	}
	for i, issuer := range chain[1:] {
		if err := chain[i].CheckSignatureFrom(issuer); err != nil {
			return fmt.Errorf("certificate %d of the chain was not issued by the one after it: %w", i+1, err)
		}
	}
	defer k.forget(mode)
	return k.write(ctx, mode, identity{key: keySource{KMSKeyID: k.keyIDs[mode]}, chain: chain})
}

// Remove deletes the mode's certificate, if it has one. The key stays, in KMS or Secrets Manager.
func (k *Keys) Remove(ctx context.Context, mode string) error {
	if err := k.checkMode(mode); err != nil {
		return err
	}
	defer k.forget(mode)
	_, err := k.s3.DeleteObject(ctx, &s3.DeleteObjectInput{Bucket: &k.bucket, Key: objectKey(mode)})
	if err != nil {
		return fmt.Errorf("remove the %s certificate: %w", mode, err)
	}
	return nil
}

// usable remembers only an identity that is valid, so that a newly installed certificate ends an outage at once.
func (k *Keys) usable(ctx context.Context, mode string) (identity, error) {
	now := k.now()
	k.mu.Lock()
	entry, found := k.cache[mode]
	k.mu.Unlock()
	if found && time.Since(entry.readAt) < cacheLife && entry.identity.checkValidity(now) == nil {
		return entry.identity, nil
	}

	id, err := k.read(ctx, mode)
	if errors.Is(err, errNotFetched) {
		return identity{}, err
	}
	if err == nil {
		err = id.checkValidity(now)
	}
	if err != nil {
		return identity{}, fmt.Errorf("%w for %s mode: %w", ErrUnavailable, mode, err)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.cache[mode] = cached{identity: id, readAt: time.Now()}
	return id, nil
}

func (k *Keys) forget(mode string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.cache, mode)
}

func (k *Keys) checkMode(mode string) error {
	if _, known := k.keyIDs[mode]; !known {
		return fmt.Errorf("the mode is %q, not %s or %s", mode, Live, Test)
	}
	return nil
}

// checkValidity covers the issuers too: validators reject a seal under an expired one.
func (id identity) checkValidity(now time.Time) error {
	for _, c := range id.chain {
		if now.Before(c.NotBefore) {
			return fmt.Errorf("%q is not valid before %s", c.Subject.CommonName, c.NotBefore.Format(time.RFC3339))
		}
		if now.After(c.NotAfter) {
			return fmt.Errorf("%q expired at %s", c.Subject.CommonName, c.NotAfter.Format(time.RFC3339))
		}
	}
	return nil
}
