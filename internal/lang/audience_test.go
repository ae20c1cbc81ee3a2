package lang

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// signersSources are the folders and files, below internal, whose words reach a signer, a visitor or someone in cc.
var signersSources = []string{
	"web/sign/", "web/public/", "web/verify/", "web/missing/", "web/page/", "web/gatewaypage/",
	"app/signing/", "app/publiclinks/", "account/address/", "problem/",
	"render/certificate/", "render/marks/", "render/preview/", "render/style/",
	"document/attachment.go", "document/attachmentscan.go", "document/code.go", "document/codelimit.go", "document/entries.go", "document/fieldtypes.go",
	"document/forward.go", "document/inperson.go", "document/link.go", "document/marks.go", "document/newlink.go", "document/sign.go", "document/visitor.go",
	"worker/mail/templates/",
}

// sendersOwn stand in those sources, and are shown to the sender alone.
var sendersOwn = []string{
	"attachment.no_room", "attachment.none", "document.in_person.other_delivery", "field_types.*.long_name", "public_link.*_kept",
	"mail.*_to_owner", "mail.endpoint_disabled.*", "mail.forward.*", "mail.host.*", "mail.login.*", "mail.member*", "sso.invitation",
}

func matching(id string) func(pattern string) bool {
	return func(pattern string) bool {
		matched, _ := path.Match(pattern, id)
		return matched
	}
}

func TestWhatSignersReadIsInEveryLanguage(t *testing.T) {
	for _, u := range append(usesInGo(t), usesInTemplates(t)...) {
		file := strings.TrimPrefix(filepath.ToSlash(u.file), "../")
		reachesSigners := slices.ContainsFunc(signersSources, func(source string) bool { return strings.HasPrefix(file, source) })
		if reachesSigners && !isForSigners(u.id) && !slices.ContainsFunc(sendersOwn, matching(u.id)) {
			t.Errorf("%s shows %s to signers, so it belongs in forSigners, and in every catalogue", file, u.id)
		}
	}
}

func TestEveryPatternOfTheSignersMessagesNamesOne(t *testing.T) {
	ids := slices.Collect(maps.Keys(builtIn(English)))
	for _, pattern := range forSigners {
		if !slices.ContainsFunc(ids, func(id string) bool { return matching(id)(pattern) }) {
			t.Errorf("no message matches %s", pattern)
		}
	}
}
