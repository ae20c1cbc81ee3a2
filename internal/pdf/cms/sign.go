package cms

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"fmt"
	"sync"
)

// framing is more than the identifiers, digests, serial number and lengths in a signature take together.
const framing = 768

// MaxSize returns a size that no signature made by Sign with this chain exceeds.
func MaxSize(chain []*x509.Certificate) int {
	leaf := chain[0]
	// No signature value is longer than the encoded public key by more than the framing allows for.
	size := framing + len(leaf.RawIssuer) + len(leaf.RawSubjectPublicKeyInfo)
	for _, certificate := range chain {
		size += len(certificate.Raw)
	}
	return size
}

// Sign returns a detached CAdES signature over the concatenated content. The chain starts with the key's certificate.
// The key is given one digest. There is no signing-time attribute, as PAdES requires.
func Sign(key crypto.Signer, chain []*x509.Certificate, content ...[]byte) ([]byte, error) {
	return Begin(key, chain, nil)(content...)
}

// Begin is Sign for content whose start is known early. That is hashed while the caller makes the rest,
// and must not change meanwhile. The function that it returns can be called once.
func Begin(key crypto.Signer, chain []*x509.Certificate, start []byte) func(rest ...[]byte) ([]byte, error) {
	hash, algorithm, err := algorithms(chain[0].PublicKey)
	if err != nil {
		return func(...[]byte) ([]byte, error) { return nil, err }
	}
	content := hash.New()
	var hashing sync.WaitGroup
	hashing.Go(func() { content.Write(start) })
	return func(rest ...[]byte) ([]byte, error) {
		hashing.Wait()
		for _, part := range rest {
			content.Write(part)
		}
		return signDigest(key, chain, hash, algorithm, content.Sum(nil))
	}
}

func signDigest(key crypto.Signer, chain []*x509.Certificate, hash crypto.Hash, algorithm pkix.AlgorithmIdentifier, contentDigest []byte) ([]byte, error) {
	leaf := chain[0]
	attributes, err := signedAttributes(contentDigest, leaf)
	if err != nil {
		return nil, err
	}
	id, err := asn1.Marshal(issuerAndSerial{asn1.RawValue{FullBytes: leaf.RawIssuer}, leaf.SerialNumber})
	if err != nil {
		return nil, err
	}
	signer := signerInfo{
		Version:            1,
		ID:                 asn1.RawValue{FullBytes: id},
		DigestAlgorithm:    pkix.AlgorithmIdentifier{Algorithm: hashOIDs[hash]},
		Signed:             asn1.RawValue{FullBytes: retag(attributes, tagContext0)},
		SignatureAlgorithm: algorithm,
	}
	if signer.Signature, err = key.Sign(rand.Reader, digest(hash, attributes), hash); err != nil {
		return nil, fmt.Errorf("sign with the key: %w", err)
	}
	if signer.check(leaf.PublicKey, hash, [][]byte{attributes}) != nil {
		return nil, errors.New("the key does not belong to the first certificate of the chain")
	}
	data := signedData{
		Version:          1,
		DigestAlgorithms: []pkix.AlgorithmIdentifier{signer.DigestAlgorithm},
		Encapsulated:     encapsulated{Type: oidData},
		Signers:          []signerInfo{signer},
	}
	for _, certificate := range chain {
		data.Certificates = append(data.Certificates, asn1.RawValue{FullBytes: certificate.Raw})
	}
	return asn1.Marshal(contentInfo{oidSignedData, data})
}

// algorithms pairs each curve with the one hash that KMS accepts for it.
func algorithms(key crypto.PublicKey) (crypto.Hash, pkix.AlgorithmIdentifier, error) {
	switch key := key.(type) {
	case *rsa.PublicKey:
		return crypto.SHA256, pkix.AlgorithmIdentifier{Algorithm: oidRSAWithSHA256, Parameters: asn1.NullRawValue}, nil
	case *ecdsa.PublicKey:
		hash := crypto.SHA256
		switch key.Params().BitSize {
		case 384:
			hash = crypto.SHA384
		case 521:
			hash = crypto.SHA512
		}
		return hash, pkix.AlgorithmIdentifier{Algorithm: ecdsaOIDs[hash]}, nil
	}
	return 0, pkix.AlgorithmIdentifier{}, fmt.Errorf("a seal needs an RSA or ECDSA key, not %T", key)
}

// signingCertificate is SigningCertificateV2 of RFC 5035, with its default hash, SHA-256.
type signingCertificate struct{ Certificates []certificateID }

type certificateID struct{ Hash []byte }

func signedAttributes(contentDigest []byte, leaf *x509.Certificate) ([]byte, error) {
	values := []struct {
		kind  asn1.ObjectIdentifier
		value any
	}{
		{oidContentType, oidData},
		{oidMessageDigest, contentDigest},
		{oidSigningCertificateV2, signingCertificate{[]certificateID{{digest(crypto.SHA256, leaf.Raw)}}}},
	}
	var attributes []attribute
	for _, v := range values {
		encoded, err := asn1.Marshal(v.value)
		if err != nil {
			return nil, err
		}
		attributes = append(attributes, attribute{v.kind, []asn1.RawValue{{FullBytes: encoded}}})
	}
	return asn1.MarshalWithParams(attributes, "set")
}
