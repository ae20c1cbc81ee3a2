package sealkey

import (
	"bytes"
	"context"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/paraph/paraph/internal/aws/format"
	"github.com/paraph/paraph/internal/topology"
)

// ErrNotInstalled means that a mode has no certificate.
var ErrNotInstalled = errors.New("none is installed")

// errNotFetched is a failure of S3, which says nothing about the certificate.
var errNotFetched = errors.New("fetch the certificate's record")

// record is the stored form of an identity.
type record struct {
	Format   int       `json:"format"`
	ChainPEM string    `json:"chain_pem"`
	Key      keySource `json:"key"`
}

// keySource says where the private key is. Each kind of place has a member, and exactly one is set.
type keySource struct {
	KMSKeyID string         `json:"kms_key_id,omitempty"`
	PKCS12   *secretVersion `json:"pkcs12,omitempty"`
}

func objectKey(mode string) *string {
	return aws.String(topology.SettingsPrefix + "seal-" + mode + ".json")
}

func (k *Keys) read(ctx context.Context, mode string) (identity, error) {
	if err := k.checkMode(mode); err != nil {
		return identity{}, err
	}
	object, err := k.s3.GetObject(ctx, &s3.GetObjectInput{Bucket: &k.bucket, Key: objectKey(mode)})
	if _, missing := errors.AsType[*types.NoSuchKey](err); missing {
		return identity{}, ErrNotInstalled
	}
	if err != nil {
		return identity{}, fmt.Errorf("%w: %w", errNotFetched, err)
	}
	defer object.Body.Close()

	var r record
	data, err := io.ReadAll(object.Body)
	if err != nil {
		return identity{}, fmt.Errorf("%w: %w", errNotFetched, err)
	}
	if err := format.SealIdentity.DecodeLabelled(data, &r); err != nil {
		return identity{}, fmt.Errorf("read the record: %w", err)
	}
	if r.Key == (keySource{}) {
		return identity{}, errors.New("the record names no key")
	}
	chain, err := ParseChain([]byte(r.ChainPEM))
	return identity{key: r.Key, chain: chain}, err
}

func (k *Keys) write(ctx context.Context, mode string, id identity) error {
	r := record{Format: format.SealIdentity.Current(), ChainPEM: string(encodeChain(id.chain...)), Key: id.key}
	body, err := json.Marshal(r)
	if err != nil {
		return err
	}
	_, err = k.s3.PutObject(ctx, &s3.PutObjectInput{
		Bucket: &k.bucket, Key: objectKey(mode), Body: bytes.NewReader(body), ContentType: aws.String("application/json"),
	})
	if err != nil {
		return fmt.Errorf("store the %s certificate: %w", mode, err)
	}
	return nil
}

// ParseChain returns the certificates in PEM text, in their order. It is an error if there is none.
func ParseChain(text []byte) ([]*x509.Certificate, error) {
	var chain []*x509.Certificate
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		certificate, err := x509.ParseCertificate(block.Bytes)
		if err != nil {
			return nil, fmt.Errorf("certificate %d of the chain: %w", len(chain)+1, err)
		}
		chain = append(chain, certificate)
	}
	if len(chain) == 0 {
		return nil, errors.New("the chain holds no PEM certificate")
	}
	return chain, nil
}

func encodeChain(chain ...*x509.Certificate) []byte {
	var text []byte
	for _, certificate := range chain {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Raw})...)
	}
	return text
}
