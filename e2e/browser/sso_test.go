package browser

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/app/access"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/local/tooltest"
	"github.com/paraph/paraph/internal/program/services"
	"github.com/paraph/paraph/internal/settings"
)

// stackWithProvider starts a real OpenID Connect provider, and a stack below a base path that is its client.
func stackWithProvider(t *testing.T) *rig.Stack {
	library := tooltest.Find(t, "PARAPH_OIDC_PROVIDER", "oidc-provider/node_modules/oidc-provider/lib/index.js")
	provider := exec.CommandContext(t.Context(), "node", "testdata/provider.mjs", library)
	provider.Stderr = t.Output()
	input, err := provider.StdinPipe()
	rig.Must(t, err)
	output, err := provider.StdoutPipe()
	rig.Must(t, err)
	rig.Must(t, provider.Start())
	t.Cleanup(func() { _ = provider.Wait() }) // the test's context has killed it
	lines := bufio.NewScanner(output)
	await := func(prefix string) string {
		for lines.Scan() {
			if strings.HasPrefix(lines.Text(), prefix) {
				return lines.Text()
			}
		}
		t.Fatal("the provider has stopped")
		return ""
	}
	issuer := await("http://")
	stack := rig.Own(t, local.Options{
		BasePath: "/prod", OIDCClientSecret: "a-client-secret",
		ChangeSettings: func(s *settings.Settings) { s.OIDCIssuer, s.OIDCClientID = issuer, "paraph" },
	})
	_, err = fmt.Fprintln(input, stack.Settings.OIDCRedirectURL())
	rig.Must(t, err)
	await("ready")
	return stack
}

func TestAMemberLogsInAtARealProviderWhichAsksAgainAfterAHandOver(t *testing.T) {
	t.Parallel()
	stack := stackWithProvider(t)
	owner := stack.NewAccount()
	other, err := stack.Admin().Account(t.Context(), stack.NewAccount().Email)
	rig.Must(t, err)
	_, err = services.Members(stack.Backend()).Invite(t.Context(),
		access.AsMember(other, other.FirstMember(), access.Origin{}), account.NewMember{Email: owner.Email, Role: string(account.Viewer)})
	rig.Must(t, err)
	doc := owner.Live.Pending(rig.With(rig.Envelope(1), rig.J{"delivery": "in_person"}))

	b := tab.Open(t, tab.Phone)
	b.Resize(320, 640)
	logInAs := func(email string) {
		b.Type("#provider-login", email)
		b.Click("button")
	}
	b.Go(stack.Settings.OIDCIssuer) // so that the tab may call it
	b.Go(stack.BaseURL + "/app" + doc.Path)
	b.Text("#sso")
	b.Check("sso-login")
	b.Click("#sso")
	logInAs("stranger@example.com")
	b.WaitText("stranger@example.com is not a member")
	b.Check("sso-stranger")
	b.Click("#sso-another")
	logInAs(owner.Email)
	b.Text("#accounts")
	b.Check("sso-accounts")
	b.Click("#accounts button")
	b.WaitURL(doc.Path)

	b.Click(`a[href$="/in-person"]`)
	b.Click("#hand-over button")
	b.Text("#viewer")
	b.Go(stack.BaseURL + "/app/login")
	b.Text("#handed-over")
	b.Click("#sso")
	logInAs(owner.Email)
	b.Click("#accounts button")
	b.WaitText("Device handed over")
}
