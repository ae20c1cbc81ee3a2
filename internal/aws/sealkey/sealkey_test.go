package sealkey_test

import (
	"bytes"
	"context"
	"crypto"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/local/awstest"
)

func TestMain(m *testing.M) { awstest.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func issue(t *testing.T, keys *sealkey.Keys, mode string) (caPEM []byte, chain []*x509.Certificate) {
	t.Helper()
	caPEM, err := keys.IssueLocal(t.Context(), mode)
	must(t, err)
	_, chain, err = keys.Identity(t.Context(), mode)
	must(t, err)
	return caPEM, chain
}

func wantUnavailable(t *testing.T, keys *sealkey.Keys, cause string) {
	t.Helper()
	_, _, identityErr := keys.Identity(t.Context(), sealkey.Live)
	for _, err := range []error{keys.Check(t.Context(), sealkey.Live), identityErr} {
		if !errors.Is(err, sealkey.ErrUnavailable) || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want ErrUnavailable with %q", err, cause)
		}
	}
}

func TestAKMSSignatureVerifiesUnderTheLocalCA(t *testing.T) {
	s, cfg := awstest.Stack(t)
	for spec, algorithm := range map[types.KeySpec]x509.SignatureAlgorithm{
		types.KeySpecEccNistP256: x509.ECDSAWithSHA256,
		types.KeySpecRsa2048:     x509.SHA256WithRSA,
	} {
		key, err := kms.NewFromConfig(cfg).CreateKey(t.Context(), &kms.CreateKeyInput{KeySpec: spec, KeyUsage: types.KeyUsageTypeSignVerify})
		must(t, err)
		s.LiveKeyID = *key.KeyMetadata.KeyId
		keys := sealkey.New(cfg, s, time.Now)
		caPEM, _ := issue(t, keys, sealkey.Live)

		signer, chain, err := keys.Identity(t.Context(), sealkey.Live)
		must(t, err)
		message := []byte("a contract")
		digest := sha256.Sum256(message)
		signature, err := signer.Sign(rand.Reader, digest[:], crypto.SHA256)
		must(t, err)
		must(t, chain[0].CheckSignature(algorithm, message, signature))

		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(caPEM)
		_, err = chain[0].Verify(x509.VerifyOptions{Roots: roots})
		must(t, err)
		if want := x509.KeyUsageDigitalSignature | x509.KeyUsageContentCommitment; chain[0].KeyUsage != want {
			t.Errorf("the key usage is %b, want %b", chain[0].KeyUsage, want)
		}
	}
}

func TestEachModeKeepsItsOwnCAAcrossRestarts(t *testing.T) {
	s, cfg := awstest.Stack(t)
	live, liveChain := issue(t, sealkey.New(cfg, s, time.Now), sealkey.Live)
	_, testChain := issue(t, sealkey.New(cfg, s, time.Now), sealkey.Test)
	if again, _ := issue(t, sealkey.New(cfg, s, time.Now), sealkey.Live); !bytes.Equal(again, live) {
		t.Error("a repeat made another CA")
	}
	if testChain[0].CheckSignatureFrom(liveChain[1]) == nil {
		t.Error("the live CA vouches for the test seal")
	}
}

func TestACertificateIsUsableOnlyWhileInstalledAndValid(t *testing.T) {
	s, cfg := awstest.Stack(t)
	start := time.Now()
	now := start
	keys := sealkey.New(cfg, s, func() time.Time { return now })
	wantUnavailable(t, keys, "none is installed")

	issue(t, sealkey.New(cfg, s, time.Now), sealkey.Live)
	must(t, keys.Check(t.Context(), sealkey.Live))
	now = start.AddDate(0, 0, -2)
	wantUnavailable(t, keys, "not valid before")
	now = start.AddDate(20, 0, 1)
	wantUnavailable(t, keys, "expired")
	now = start.AddDate(19, 0, 0)
	must(t, keys.Check(t.Context(), sealkey.Live))

	must(t, keys.Remove(t.Context(), sealkey.Live))
	wantUnavailable(t, keys, "none is installed")
}

func TestAnUnreadableRecordIsUnavailableOnceTheCacheIsGone(t *testing.T) {
	s, cfg := awstest.Stack(t)
	warm := sealkey.New(cfg, s, time.Now)
	issue(t, warm, sealkey.Live)
	storage := s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = true })
	for record, cause := range map[string]string{
		`{"format": 1`:  "read the record",
		`{"format": 2}`: "format 2",
		`{"format": 1}`: "names no key",
		`{"format": 1, "key": {"kms_key_id": "a"}, "chain_pem": "text"}`: "no PEM certificate",
	} {
		_, err := storage.PutObject(t.Context(), &s3.PutObjectInput{
			Bucket: &s.FilesBucket, Key: aws.String("settings/seal-live.json"), Body: strings.NewReader(record),
		})
		must(t, err)
		wantUnavailable(t, sealkey.New(cfg, s, time.Now), cause)
	}
	must(t, warm.Check(t.Context(), sealkey.Live))
}

// A public link would turn its visitor away, and the API would blame the operator's certificate.
func TestAFailureOfS3IsNotAMissingCertificate(t *testing.T) {
	s, cfg := awstest.Stack(t)
	issue(t, sealkey.New(cfg, s, time.Now), sealkey.Live)
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if err := sealkey.New(cfg, s, time.Now).Check(interrupted, sealkey.Live); !errors.Is(err, context.Canceled) || errors.Is(err, sealkey.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
}

func TestInstallRefusesAChainThatCouldNotSealAndKeepsTheOldOne(t *testing.T) {
	s, cfg := awstest.Stack(t)
	keys := sealkey.New(cfg, s, time.Now)
	_, live := issue(t, keys, sealkey.Live)
	_, test := issue(t, keys, sealkey.Test)
	for cause, chain := range map[string][]*x509.Certificate{
		"no certificate":       nil,
		"not for the live KMS": test,
		"not issued by":        {live[0], test[1]},
	} {
		if err := keys.Install(t.Context(), sealkey.Live, chain); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	_, kept, err := sealkey.New(cfg, s, time.Now).Identity(t.Context(), sealkey.Live)
	if err != nil || !kept[0].Equal(live[0]) {
		t.Errorf("the certificate changed: %v", err)
	}
}
