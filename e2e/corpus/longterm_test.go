//go:build corpus

package corpus

import (
	"testing"

	"software.sslmate.com/src/go-pkcs12"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/aws/sealkey"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/settings"
)

// startLongTerm starts a stack that seals at B-LTA against a test authority, and returns the root of both.
func startLongTerm(t *testing.T) (stack *rig.Stack, rootPEM []byte) {
	ca, key := pdftest.NewCA(t), pdftest.NewKey(t)
	ca.Publish(t)
	tsa, chain := ca.NewTSA(t, "Example Time"), ca.Issue(t, "Example Seal", key)
	stack = rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.TimestampURL, s.SealLevel = tsa.URL, "B-LTA" }})
	file, err := pkcs12.Modern2023.Encode(key, chain[0], chain[1:], "password")
	rig.Must(t, err)
	rig.Must(t, sealkey.New(stack.Backend().AWS, stack.Settings, stack.Now).InstallPKCS12(t.Context(), sealkey.Live, file, "password"))
	return stack, ca.PEM()
}

// wantLongTerm has pyHanko validate the seal from the revocation data in the file alone.
func wantLongTerm(t *testing.T, sealed, rootPEM []byte) {
	t.Helper()
	if verdict := pdftest.PyHankoOfForeign(t, "B-LTA", sealed, rootPEM); !verdict.Accepted || !verdict.Timestamped {
		t.Errorf("pyHanko rejects the seal at B-LTA: %+v", verdict)
	}
}
