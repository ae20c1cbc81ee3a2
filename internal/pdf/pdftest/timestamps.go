package pdftest

import (
	"crypto"
	"crypto/x509"
	"crypto/x509/pkix"
	_ "embed"
	"encoding/asn1"
	"encoding/json"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/digitorus/timestamp"
)

// Fault is a way in which a timestamp authority misbehaves.
type Fault int32

// The faults.
const (
	NoFault Fault = iota
	Down
	Silent // it never answers
	Refuses
	WrongNonce
	WrongImprint
	WrongSignature
	NoChain // its tokens enclose only its own certificate
)

// TSA is an RFC 3161 timestamp authority on loopback.
type TSA struct {
	URL    string
	Chains [][]*x509.Certificate // one for each signing unit; they answer in turn
	Calls  atomic.Int64

	key   crypto.Signer
	fault atomic.Int32
}

// NewTSA starts an authority under ca, with a signing unit for each name.
func (ca *CA) NewTSA(t testing.TB, names ...string) *TSA {
	t.Helper()
	usage, err := asn1.Marshal([]asn1.ObjectIdentifier{{1, 3, 6, 1, 5, 5, 7, 3, 8}})
	must(t, err)
	onlyTimestamps := pkix.Extension{Id: asn1.ObjectIdentifier{2, 5, 29, 37}, Critical: true, Value: usage}
	a := &TSA{key: NewKey(t)}
	for _, name := range names {
		a.Chains = append(a.Chains, ca.issue(t, a.key, &x509.Certificate{
			Subject: pkix.Name{CommonName: name}, KeyUsage: x509.KeyUsageDigitalSignature, ExtraExtensions: []pkix.Extension{onlyTimestamps},
		}))
	}
	server := httptest.NewServer(a)
	t.Cleanup(server.Close)
	a.URL = server.URL
	return a
}

// Set changes how the authority behaves.
func (a *TSA) Set(fault Fault) { a.fault.Store(int32(fault)) }

func (a *TSA) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	chain := a.Chains[int(a.Calls.Add(1)-1)%len(a.Chains)]
	query, err := io.ReadAll(r.Body)
	switch fault := Fault(a.fault.Load()); {
	case err != nil || fault == Down:
		w.WriteHeader(http.StatusServiceUnavailable)
	case fault == Silent:
		<-r.Context().Done()
	case fault == Refuses:
		reply(w)(timestamp.CreateErrorResponse(timestamp.Rejection, timestamp.SystemFailure))
	default:
		reply(w)(a.answer(query, chain, fault))
	}
}

func (a *TSA) answer(query []byte, chain []*x509.Certificate, fault Fault) ([]byte, error) {
	request, err := timestamp.ParseRequest(query)
	if err != nil {
		return nil, err
	}
	token := timestamp.Timestamp{
		HashAlgorithm: request.HashAlgorithm, HashedMessage: request.HashedMessage, Nonce: request.Nonce,
		Time: time.Now().UTC(), Accuracy: time.Second, Policy: asn1.ObjectIdentifier{2, 999, 1},
		AddTSACertificate: request.Certificates, Certificates: chain[1:],
	}
	switch fault {
	case WrongNonce:
		token.Nonce = big.NewInt(1)
	case WrongImprint:
		token.HashedMessage[0] ^= 1
	case NoChain:
		token.Certificates = nil
	}
	answer, err := token.CreateResponseWithOpts(chain[0], a.key, crypto.SHA256)
	if err == nil && fault == WrongSignature {
		answer[len(answer)-1] ^= 1
	}
	return answer, err
}

//go:embed validate_level.py
var levelScript string

// LevelVerdict is what pyHanko says of the newest signature and its timestamps.
type LevelVerdict struct {
	// Accepted means intact and trusted, with nothing but validation data added since.
	Accepted        bool
	Timestamped     bool // by a trusted authority
	EarlierUnharmed bool
	Summary         string
}

// PyHankoAt validates offline at a level. For B-LTA it requires revocation data for every certificate, from the file alone.
func PyHankoAt(t testing.TB, level string, file, caPEM []byte) LevelVerdict {
	t.Helper()
	return levelVerdict(t, level, Save(t, file), Save(t, caPEM))
}

// PyHankoOfForeign is PyHankoAt for a file that other programs wrote and signed. It overlooks their faults, and judges the seal alone.
func PyHankoOfForeign(t testing.TB, level string, file, caPEM []byte) LevelVerdict {
	t.Helper()
	return levelVerdict(t, level, Save(t, file), Save(t, caPEM), "foreign")
}

func levelVerdict(t testing.TB, arguments ...string) (verdict LevelVerdict) {
	t.Helper()
	must(t, json.Unmarshal(mustPython(t, levelScript, arguments...), &verdict))
	return verdict
}
