package client_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/client"
)

// The digest was made with openssl dgst -sha256 -hmac.
const (
	eventBody   = `{"id":"evt_1","type":"signer.signed","data":{"document_id":"d1","status":"pending","signer_id":"s1"}}`
	eventSecret = "svc_whsec_example"
	eventTime   = "t=1772442000"
	eventDigest = "v1=09ba10d736917cb3d655efe68ac3392e88c51c64e264244b96efb8b248ff322b"
)

func TestEventIsAcceptedOnlyWithAMatchingRecentSignature(t *testing.T) {
	const valid = eventTime + "," + eventDigest
	for name, c := range map[string]struct {
		body, signature, secret string
		age                     time.Duration
		want                    error
	}{
		"as sent":               {eventBody, valid, eventSecret, 0, nil},
		"five minutes old":      {eventBody, valid, eventSecret, 300 * time.Second, nil},
		"five minutes early":    {eventBody, valid, eventSecret, -300 * time.Second, nil},
		"one of several":        {eventBody, "v1=00, v2=x, " + eventDigest + ", v1=zz, " + eventTime, eventSecret, 0, nil},
		"secret from a file":    {eventBody, valid, eventSecret + "\n", 0, nil},
		"too old":               {eventBody, valid, eventSecret, 301 * time.Second, client.ErrStaleSignature},
		"too early":             {eventBody, valid, eventSecret, -301 * time.Second, client.ErrStaleSignature},
		"changed body":          {eventBody + " ", valid, eventSecret, 0, client.ErrBadSignature},
		"changed time":          {eventBody, "t=1772442001," + eventDigest, eventSecret, 0, client.ErrBadSignature},
		"second time":           {eventBody, valid + ",t=1772445600", eventSecret, time.Hour, client.ErrBadSignature},
		"short digest":          {eventBody, valid[:len(valid)-2], eventSecret, 0, client.ErrBadSignature},
		"secret without prefix": {eventBody, valid, "example", 0, client.ErrBadSignature},
		"no secret":             {eventBody, valid, " ", 0, client.ErrNoSecret},
		"no header":             {eventBody, "", eventSecret, 0, client.ErrNoSignature},
		"no time":               {eventBody, eventDigest, eventSecret, 0, client.ErrNoSignature},
		"no digest":             {eventBody, eventTime, eventSecret, 0, client.ErrNoSignature},
	} {
		event, err := client.VerifyEvent([]byte(c.body), c.signature, c.secret, time.Unix(1772442000, 0).Add(c.age))
		if !errors.Is(err, c.want) || (event.Data.SignerID == "s1") != (c.want == nil) {
			t.Errorf("%s: got %+v, %v; want %v", name, event, err, c.want)
		}
	}
}

func signedDelivery(prefix, body string) *http.Request {
	now := time.Now().Unix()
	mac := hmac.New(sha256.New, []byte(eventSecret))
	mac.Write(fmt.Appendf(nil, "%d.%s", now, body))
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	r.Header.Set(prefix+"-Signature", fmt.Sprintf("t=%d,v1=%x", now, mac.Sum(nil)))
	return r
}

func TestSignatureIsFoundUnderAnyPrefixBesideAProxysOwn(t *testing.T) {
	for _, prefix := range []string{"svc", "acme2"} {
		r := signedDelivery(prefix, eventBody)
		r.Header.Set("A-Proxy-Event-Id", "1")
		r.Header.Set("A-Proxy-Signature", "t=1,v1=00")
		r.Header.Set("Z-Proxy-Signature", "AAAA")
		if event, err := client.VerifyWebhook(r, eventSecret); err != nil || event.Type != client.EventSignerSigned {
			t.Errorf("%s: got %+v, %v", prefix, event, err)
		}
	}
}

func TestAProxysSignatureDoesNotHideWhyADeliveryIsRefused(t *testing.T) {
	for signature, want := range map[string]error{
		eventTime + "," + eventDigest: client.ErrStaleSignature,
		eventTime + ",v1=00":          client.ErrBadSignature,
		"":                            client.ErrNoSignature,
	} {
		r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(eventBody))
		r.Header = http.Header{"A-Signature": {"AAAA"}, "Svc-Signature": {signature}, "Z-Signature": {"AAAA"}}
		if _, err := client.VerifyWebhook(r, eventSecret); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", signature, err, want)
		}
	}
}

func TestEventOfAnUnknownTypeIsAccepted(t *testing.T) {
	event, err := client.VerifyWebhook(signedDelivery("svc", `{"type":"document.new","data":{"new":1}}`), eventSecret)
	if err != nil || event.Type != "document.new" {
		t.Errorf("got %+v, %v", event, err)
	}
}

func TestOversizedDeliveryIsRefused(t *testing.T) {
	r := signedDelivery("svc", eventBody+strings.Repeat(" ", client.MaxEventBytes))
	if _, err := client.VerifyWebhook(r, eventSecret); !errors.Is(err, client.ErrEventTooLarge) {
		t.Errorf("got %v", err)
	}
}
