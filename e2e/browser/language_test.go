package browser

import (
	"testing"

	"github.com/paraph/paraph/e2e/browser/tab"
	"github.com/paraph/paraph/e2e/rig"
	"github.com/paraph/paraph/internal/lang"
)

func TestASignerSwitchesLanguagesOnANarrowPhoneAndLosesNothing(t *testing.T) {
	t.Parallel()
	const numberSpot = `.spot[data-kind="number"]`
	doc := sendLease(rig.Shared(t).NewAccount().Live, leaseSigner("Ada Lind", leaseSignature(1), leaseField("number", "", 340, 330, 160, 30)))
	link := doc.Link(0)
	b := openSigning(t, narrowPhone, link, tab.Language("ar-SA"))
	b.Check("page-ar")
	if sheet, spot := b.Box("#page-1"), b.Box(signatureSpot); spot.X+spot.Width > sheet.At(0.5, 0).X {
		t.Errorf("the field at the page's left is mirrored to %+v", spot)
	}
	b.Click(numberSpot)
	b.Type(textBox, "١٢٣٤٫٥")
	b.Screenshot("number-ar")
	b.Click("#apply-text")
	b.Click(signatureSpot)
	b.Click("#way-type")
	b.Check("mark-ar")
	b.Click("#apply-mark")
	b.Wait(`document.querySelector("#filled").textContent === "2"`)

	for _, l := range []lang.Language{"pl", "ja", "ar"} {
		b.Click("#languages summary")
		b.Screenshot("menu-before-" + string(l))
		b.Click(`#languages a[lang="` + string(l) + `"]`)
		b.Wait(`document.documentElement.lang === "` + string(l) + `" && document.querySelector("#filled")?.textContent === "2"`)
		b.Check("filled-" + string(l))
		b.Click(signatureSpot)
		b.Screenshot("mark-again-" + string(l))
		b.Click("#mark-dialog [data-close]")
		b.Click("#next")
		b.Wait(`document.querySelector("#finish-dialog").open && !document.querySelector("#consent").checked`)
		b.Click("#consent")
		b.Check("finish-" + string(l))
		b.Click("#finish-dialog [data-close]")
	}
	rig.Eventually(t, "the choice is kept", func() bool { return link.Open().Get("signer.language") == "ar" })

	// This is how the page looks that was made before an operator replaced the consent.
	b.Eval(`document.querySelector("#consent-text").textContent = "Earlier words"`, new(string))
	b.Click("#next")
	b.Click("#consent")
	b.Click("#sign")
	b.WaitText(lang.T("signing.consent_changed").In("ar"))
	b.WaitText(lang.T("signing.consent").In("ar"))
	b.Click("#consent")
	b.Click("#sign")
	b.WaitText(lang.T("sign.signed_and_sealed").In("ar"))
	b.Check("sealed-ar")
	rig.WantEntryDetails(t, doc, "signer.signed", "consent", lang.T("signing.consent").In("ar"))
	doc.Owner.Get(doc.Path+"/values").Has("1.value", "1234.5")
}
