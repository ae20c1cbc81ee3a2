package signing

import (
	"html"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/lang"
	"github.com/paraph/paraph/internal/local"
	"github.com/paraph/paraph/internal/pdf/pdftest"
	"github.com/paraph/paraph/internal/settings"
)

func wantPageIn(t *testing.T, want lang.Language, url, browser string) string {
	t.Helper()
	page := html.UnescapeString(string(rig.Request(t, http.MethodGet, url, nil, "Accept", "text/html", "Accept-Language", browser).Body))
	if !strings.Contains(page, `<html lang="`+string(want)+`" dir="`+want.Direction()+`">`) {
		t.Errorf("for %q, want a page in %s: %.60s", browser, want, page)
	}
	return page
}

func wantMailIn(t *testing.T, want lang.Language, mail rig.Mail) {
	t.Helper()
	if !strings.Contains(mail.HTML, `lang="`+string(want)+`" dir="`+want.Direction()+`"`) {
		t.Errorf("want a mail in %s: %s", want, mail.Text)
	}
}

func chooseLanguage(t *testing.T, link rig.Link, language string) *rig.Response {
	return rig.Request(t, http.MethodPost, link.URL+"/language", rig.J{"language": language})
}

func consentIn(l lang.Language) string { return lang.T("signing.consent").In(l) }

func TestEachLanguageReachesTheSignersMailAndPage(t *testing.T) {
	t.Parallel()
	stack, all := rig.Shared(t), lang.All()
	typed := map[lang.Language]string{"pt": "pt-BR", "zh": "zh-Hans", "fr": " FR ", "es": "es_419"}
	envelope := rig.Envelope(len(all))
	for i, signer := range envelope["signers"].([]rig.J) {
		signer["group"], signer["language"] = 1, string(all[i])
		if tag, found := typed[all[i]]; found {
			signer["language"] = tag
		}
	}
	doc := stack.NewAccount().Live.Pending(envelope)
	for i, l := range all {
		mail := stack.AwaitMail(doc.Signer(i, "email"), 1)
		wantMailIn(t, l, mail)
		page := wantPageIn(t, l, stack.LinkIn(mail.Text).URL, "en")
		if !strings.Contains(page, consentIn(l)) || strings.Contains(page+mail.Text, "%!") || doc.Signer(i, "language") != string(l) {
			t.Errorf("%s: the signer has %q, and the mail says %s", l, doc.Signer(i, "language"), mail.Text)
		}
		if isolated := strings.Contains(mail.Text, "\u2068contract.pdf\u2069"); isolated != l.RightToLeft() {
			t.Errorf("%s: the file's name stands in %q", l, mail.Text)
		}
	}
}

func TestAChosenLanguageComesBeforeTheSendersAndThatBeforeTheBrowsers(t *testing.T) {
	t.Parallel()
	stack, owner, cc := rig.Shared(t), rig.Shared(t).NewAccount(), rig.Address("cc")
	envelope := rig.With(rig.Envelope(2), rig.J{"cc": []string{cc}})
	envelope["signers"].([]rig.J)[0]["language"] = "fr"
	doc := owner.Live.Pending(envelope)
	first := stack.LinkIn(stack.AwaitMail(doc.Signer(0, "email"), 1).Text)
	wantPageIn(t, "ja", first.URL+"?lang=ja", "pl")
	wantPageIn(t, "fr", first.URL, "pl")

	// A program's refusal is in German or English, and a page's in its own language.
	refusal := lang.T("signing.signing_needs_your_consent")
	for want, header := range map[lang.Language][]string{"de": nil, "en": {"Accept-Language", "en"}, "ja": {"Paraph-Page-Language", "ja"}} {
		rig.Request(t, http.MethodPost, first.URL, rig.J{"consent": false}, header...).Has("errors.0.msg", refusal.In(want))
	}

	chooseLanguage(t, first, "fi").Refused(http.StatusUnprocessableEntity, "validation_error")
	chooseLanguage(t, first, "ar-EG").Expect(http.StatusNoContent)
	wantPageIn(t, "ar", first.URL, "pl")
	// A tab that was opened before the switch still shows French.
	first.Submit(rig.With(first.Entry("Ada"), rig.J{"consent_text": consentIn("fr")})).Expect(http.StatusOK)
	rig.WantEntryDetails(t, doc, "signer.signed", "consent", consentIn("fr"))

	invitation := stack.AwaitMail(doc.Signer(1, "email"), 1)
	wantMailIn(t, "en", invitation)
	second := stack.LinkIn(invitation.Text)
	wantPageIn(t, "pl", second.URL, "fi, pl-PL;q=0.8, en;q=0.5")
	rig.Request(t, http.MethodPost, second.URL, second.Entry("Bo"), "Accept-Language", "pl-PL").Expect(http.StatusOK)
	rig.WantEntryDetails(t, doc, "signer.signed", "consent", consentIn("pl"))

	wantMailIn(t, "ar", stack.AwaitMail(doc.Signer(0, "email"), 2))
	wantMailIn(t, "pl", stack.AwaitMail(doc.Signer(1, "email"), 2))
	copied := stack.AwaitMail(cc, 1)
	wantMailIn(t, "ar", copied) // as the certificate is
	wantPageIn(t, "it", stack.LinkIn(copied.Text).URL, "it")
	chooseLanguage(t, stack.LinkIn(copied.Text), "cs").Expect(http.StatusNoContent)
	wantPageIn(t, "cs", stack.LinkIn(copied.Text).URL, "it")

	wantPageIn(t, "uk", stack.BaseURL+"/verify", "uk")
	wantPageIn(t, "ar", stack.BaseURL+"/nowhere?lang=ar", "uk")
	wantPageIn(t, "de", stack.BaseURL+"/app/login?lang=ar", "uk, de;q=0.5")
}

func TestAChoiceStaysWithThePersonWhoMadeIt(t *testing.T) {
	t.Parallel()
	stack, next := rig.Shared(t), rig.Address("next")
	envelope := rig.Envelope(1)
	envelope["signers"].([]rig.J)[0]["allow_forwarding"] = true
	doc := stack.NewAccount().Live.Pending(envelope)
	link := stack.LinkIn(stack.AwaitMail(doc.Signer(0, "email"), 1).Text)
	chooseLanguage(t, link, "ja").Expect(http.StatusNoContent)
	link.Forward(next, "").Expect(http.StatusOK)
	chooseLanguage(t, link, "ja").Expect(http.StatusNotFound)
	mail := stack.AwaitMail(next, 1)
	wantMailIn(t, "en", mail)
	wantPageIn(t, "es", stack.LinkIn(mail.Text).URL, "es")
}

func TestAVisitorsLanguageLastsFromTheFormToTheDocument(t *testing.T) {
	t.Parallel()
	stack, visitor := rig.Shared(t), rig.Address("visitor")
	form := stack.NewAccount().Live.Template("Waiver", []string{"Guest"}).PublicLink() + "?lang=pl"
	wantPageIn(t, "pl", form, "en")
	asked := rig.Request(t, http.MethodPost, form, "name=Ada&email="+visitor, "Accept-Language", "en").Expect(http.StatusSeeOther)
	wantPageIn(t, "pl", asked.Header.Get("Location"), "en")
	mail := stack.AwaitMail(visitor, 1)
	wantMailIn(t, "pl", mail)
	wantPageIn(t, "pl", stack.ConfirmationIn(mail), "en")
}

func TestAJapaneseStackWithoutFontsSealsAndTellsTheSenderInEnglish(t *testing.T) {
	t.Parallel()
	stack := rig.Own(t, local.Options{ChangeSettings: func(s *settings.Settings) { s.Language, s.FontDirectory = "ja", t.TempDir() }})
	owner, signer := stack.NewAccount(), rig.Address("signer")
	doc := owner.Live.Pending(rig.J{"filename": "contract.pdf", "date_format": "long", "signers": []rig.J{
		{"email": signer, "fields": []rig.J{rig.Field("date_input", 1, 72, 200)}},
	}})
	mail := stack.AwaitMail(signer, 1)
	wantMailIn(t, "ja", mail)
	link := stack.LinkIn(mail.Text)
	rig.Request(t, http.MethodPost, link.URL, link.Entry("2031-03-02")).Expect(http.StatusOK)
	if text := pdftest.ExtractText(t, doc.Sealed()); !strings.Contains(text, "2031-03-02") || !strings.Contains(text, "Certificate of completion") {
		t.Errorf("the sealed file says %q", text)
	}
	wantMailIn(t, "en", stack.AwaitMail(owner.Email, 1))
}

// Replacements hold for the whole process, so this test runs before the parallel ones.
func TestTheTrailNeverHoldsAConsentThatWasNotShown(t *testing.T) {
	const own = "I have read all of it, and sign it for my company."
	doc := rig.Shared(t).NewAccount().Live.Pending(rig.Envelope(1))
	link := doc.Link(0)
	shown := link.Open().Text("consent_text")

	path := filepath.Join(t.TempDir(), "messages.json")
	rig.Must(t, os.WriteFile(path, []byte(`{"en": {"signing.consent": "`+own+`"}}`), 0o600))
	replacements, err := lang.ReadReplacements(path)
	rig.Must(t, err)
	replacements.Use()
	t.Cleanup(lang.Replacements{}.Use)

	link.Submit(rig.With(link.Entry("Ada"), rig.J{"consent_text": shown})).Refused(http.StatusUnprocessableEntity, "validation_error").Has("errors.0.loc.1", "consent_text")
	link.Open().Has("consent_text", own)
	link.Submit(rig.With(link.Entry("Ada"), rig.J{"consent_text": own})).Expect(http.StatusOK)
	rig.WantEntryDetails(t, doc, "signer.signed", "consent", own)
}
