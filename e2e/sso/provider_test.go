package sso

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"golang.org/x/oauth2"

	"github.com/paraph/paraph/e2e/rig"
)

const (
	clientID     = "paraph"
	clientSecret = "a-client-secret"
)

// provider signs whatever a test asks for, as no real one would. The browser tests use a real one.
type provider struct {
	t   *testing.T
	url string

	sync.Mutex
	key    *ecdsa.PrivateKey
	grants map[string]grant
	secret string
	down   bool
}

type grant struct{ challenge, token string }

func newKey(t *testing.T) *ecdsa.PrivateKey {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	rig.Must(t, err)
	return key
}

func newProvider(t *testing.T) *provider {
	p := &provider{t: t, key: newKey(t), grants: map[string]grant{}, secret: clientSecret}
	published := &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: p.key.Public(), KeyID: "key", Algorithm: oidc.ES256}}, Algorithms: []string{oidc.ES256},
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.Lock()
		defer p.Unlock()
		switch {
		case p.down:
			http.Error(w, "down", http.StatusServiceUnavailable)
		case r.URL.Path == "/token":
			p.redeem(w, r)
		default:
			published.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	p.url = server.URL
	p.change(func() { published.SetIssuer(server.URL) })
	return p
}

func (p *provider) change(edit func()) {
	p.Lock()
	defer p.Unlock()
	edit()
}

func (p *provider) redeem(w http.ResponseWriter, r *http.Request) {
	g, known := p.grants[r.FormValue("code")]
	delete(p.grants, r.FormValue("code"))
	status, answer := http.StatusOK, rig.J{"access_token": "unused", "token_type": "Bearer", "id_token": g.token}
	if id, secret, _ := r.BasicAuth(); id != clientID || secret != p.secret {
		status, answer = http.StatusUnauthorized, rig.J{"error": "invalid_client"}
	} else if !known || oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != g.challenge {
		status, answer = http.StatusBadRequest, rig.J{"error": "invalid_grant"}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // the stack reports a broken answer
}

// admit answers a request for a login, and returns the path that the browser is sent back to. changes replace claims.
func (p *provider) admit(asked url.Values, email string, changes rig.J) string {
	now := time.Now().Unix()
	claims := rig.J{
		"iss": p.url, "sub": "someone", "aud": clientID, "iat": now, "exp": now + 3600, "auth_time": now,
		"nonce": asked.Get("nonce"), "email": email, "email_verified": true,
	}
	maps.Copy(claims, changes)
	encoded, err := json.Marshal(claims)
	rig.Must(p.t, err)
	code := rand.Text()
	p.change(func() {
		p.grants[code] = grant{asked.Get("code_challenge"), oidctest.SignIDToken(p.key, "key", oidc.ES256, string(encoded))}
	})
	return callback(asked, "code", code)
}

func callback(asked url.Values, name, value string) string {
	return "/app/sso/callback?" + url.Values{"state": {asked.Get("state")}, name: {value}}.Encode()
}
