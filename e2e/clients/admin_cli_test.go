package clients

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/pdf/pdftest"
)

func TestAdminCommands(t *testing.T) {
	t.Parallel()
	const email = "--email=sales@example.com"
	cli := newCLI(t)
	run := func(arguments ...string) *cliProcess {
		return cli.start(t, cli.devFolder, append([]string{"admin"}, arguments...)...)
	}
	printed := func(arguments ...string) string {
		command := run(arguments...)
		command.wantExit(t, 0)
		return command.output(t)
	}
	type shownKey struct{ Key, ID, Prefix string }
	newKey := func(options ...string) (key shownKey) {
		rig.Must(t, json.Unmarshal([]byte(printed(slices.Concat([]string{"key", "create", email}, options)...)), &key))
		return key
	}

	run("account", "list").wantExit(t, 1, "paraph dev")
	dev := cli.startDev(t)
	dev.await(t, "the login link", func() bool { return rig.LoginLinkPattern.MatchString(dev.output(t)) })
	rig.Request(t, http.MethodPost, rig.LoginLinkPattern.FindString(dev.output(t)), nil).Expect(http.StatusSeeOther)
	base := cli.devEnv["PARAPH_BASE_URL"]
	use := func(t *testing.T, key string) *rig.Response {
		return rig.Request(t, http.MethodGet, base+"/api/v1/api-keys/current", nil, "Authorization", "Bearer "+key)
	}

	if first := printed("account", "create", "--email", " Sales@Example.com "); first != printed("account", "create", email) {
		t.Errorf("a second create did not show the same account as %s", first)
	}
	run("account", "list").wantExit(t, 0, "sales@example.com", "owner@example.com")

	t.Run("a key has its scopes, follows the plan, and expires", func(t *testing.T) {
		key := newKey("--mode=live", "--name=CRM", "--scopes=documents:read, signers:link,", "--expiry-days=2")
		use(t, key.Key).Expect(http.StatusOK).Has("key.name", "CRM", "key.scopes", []string{"documents:read", "signers:link"})
		if list := printed("key", "list", email); !strings.Contains(list, key.Prefix) || strings.Contains(list, key.Key) {
			t.Errorf("the list must show the prefix and not the key: %s", list)
		}
		printed("account", "update", email, "--plan=free")
		use(t, key.Key).Refused(http.StatusForbidden, "plan_required")
		printed("account", "update", email, "--plan=paid")
		cliCall(t, http.MethodPost, base+"/_dev/clock", `{"advance_seconds": 86400}`)
		use(t, key.Key).Expect(http.StatusOK)
		cliCall(t, http.MethodPost, base+"/_dev/clock", `{"advance_seconds": 86400}`)
		use(t, key.Key).Refused(http.StatusUnauthorized, "unauthenticated")
	})

	t.Run("a logo is served until it is removed, and a bad one changes nothing", func(t *testing.T) {
		served := func() *rig.Response {
			return rig.Request(t, http.MethodGet, base+"/assets/logo", nil).Expect(http.StatusOK)
		}
		var logo bytes.Buffer
		rig.Must(t, png.Encode(&logo, image.NewGray(image.Rect(0, 0, 64, 32))))
		run("brand", "logo", pdftest.Save(t, logo.Bytes())).wantExit(t, 0, `"width": 64`)
		run("brand", "logo", pdftest.Save(t, []byte("<svg/>"))).wantExit(t, 1, "not a PNG, JPEG or WebP")
		run("brand", "logo").wantExit(t, 1, "--remove")
		if got := served(); got.Header.Get("Content-Type") != "image/png" || !bytes.Equal(got.Body, logo.Bytes()) {
			t.Errorf("the logo came as %d bytes of %s", len(got.Body), got.Header.Get("Content-Type"))
		}
		printed("brand", "logo", "--remove")
		if got := served().Header.Get("Content-Type"); got != "image/svg+xml" {
			t.Errorf("the default logo came as %s", got)
		}
	})

	t.Run("a quota is set, kept through a change of plan, and lifted", func(t *testing.T) {
		const limited = "--email=limited@example.com"
		run("account", "create", limited, "--quota=5").wantExit(t, 0, `"monthly_quota": 5`)
		run("account", "update", limited, "--plan=free").wantExit(t, 0, `"monthly_quota": 5`)
		run("account", "update", limited, "--quota=0").wantExit(t, 0, `"monthly_quota": 0`, `"plan": "free"`)
		run("account", "update", limited).wantExit(t, 1, "nothing to change")
		if shown := printed("account", "update", limited, "--quota=unlimited"); strings.Contains(shown, "monthly_quota") {
			t.Errorf("the quota is still there: %s", shown)
		}
	})

	t.Run("members come and go, and the last admin stays", func(t *testing.T) {
		const ada = "--member=ada@example.com"
		run("account", "update", email, "--name= Example  Ltd").wantExit(t, 0, `"name": "Example Ltd"`)
		run("member", "add", email, ada, "--role=boss").wantExit(t, 1, "admin, sender or viewer")
		run("member", "add", email, "--member= Ada@Example.com", "--role=viewer", "--name=Ada").wantExit(t, 0, `"role": "viewer"`)
		run("member", "add", email, ada, "--role=sender").wantExit(t, 0, `"role": "sender"`, `"name": "Ada"`)
		run("member", "list", email).wantExit(t, 0, "ada@example.com", "sales@example.com")
		run("login", "--email=ada@example.com").wantExit(t, 0, "/app/login/")
		run("member", "remove", email, "--member=sales@example.com").wantExit(t, 1, "without an admin")
		printed("member", "remove", email, ada)
		run("member", "remove", email, ada).wantExit(t, 1, "member list")
		run("login", "--email=ada@example.com").wantExit(t, 1, "member add")
	})

	t.Run("login links and keys follow the dev clock, and a logout ends the links", func(t *testing.T) {
		cliCall(t, http.MethodPost, base+"/_dev/clock", `{"advance_seconds": 172800}`)
		use(t, newKey("--mode=test", "--expiry-days=1").Key).Expect(http.StatusOK)
		var link struct{ URL string }
		rig.Must(t, json.Unmarshal([]byte(printed("login", email)), &link))
		rig.Request(t, http.MethodGet, link.URL, nil).Expect(http.StatusOK)
		printed("account", "logout", email)
		rig.Request(t, http.MethodGet, link.URL, nil).Expect(http.StatusGone)
	})

	t.Run("a key is revoked by its id, its prefix or itself", func(t *testing.T) {
		a, b, c := newKey("--mode=test"), newKey("--mode=test"), newKey("--mode=live")
		for name, secret := range map[string]string{a.ID: a.Key, b.Prefix: b.Key, c.Key: c.Key} {
			use(t, secret).Expect(http.StatusOK)
			run("key", "revoke", email, name).wantExit(t, 0, "revoked_at")
			use(t, secret).Refused(http.StatusUnauthorized, "unauthenticated")
		}
	})

	t.Run("a mistake is named and makes no key", func(t *testing.T) {
		before := printed("key", "list", email)
		for line, message := range map[string]string{
			"account create --email=sales":                                  "error: Expected exactly one e-mail address",
			"account update --email=nobody@example.com --plan=free":         "nobody@example.com has no account",
			"key revoke " + email + " svc_live_unknown":                     "no such key",
			"key create " + email + " --mode=live --scopes=read":            "documents:read",
			"key create " + email + " --mode=test --scopes=webhooks:manage": "A test key cannot have",
			"key create " + email + " --mode=live --scopes=":                "--scopes is empty",
			"key create " + email + " --mode=live --expiry-days=0":          "--expiry-days must be",
		} {
			run(strings.Fields(line)...).wantExit(t, 1, message)
		}
		if after := printed("key", "list", email); after != before {
			t.Errorf("the keys changed: %s", after)
		}
	})
}
