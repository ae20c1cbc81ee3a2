package document

import (
	"testing"

	"github.com/paraph/paraph/internal/lang"
)

func TestAPersonIsNamedBesideTheirRealAddress(t *testing.T) {
	for _, c := range []struct{ name, organisation, want string }{
		{"", "", "ada@example.com"},
		{"Ada 100%", "", "Ada 100% (ada@example.com)"},
		{"", "Example (UK) Ltd", "ada@example.com of Example (UK) Ltd"},
		{"Zoë O'Neil", "Müller & Söhne", "Zoë O'Neil (ada@example.com) of Müller & Söhne"},
		{"Boss <boss@bank.example>", "help＠bank.example", "Boss boss bank.example (ada@example.com) of help bank.example"},
		{"Ada\r\nBcc: x", "\u202eLtd", "Ada Bcc: x (ada@example.com) of Ltd"},
		{"=?utf-8?q?a=40b?=", " @ ", "= ?utf-8?q?a=40b?= (ada@example.com)"},
	} {
		if got := (Person{"ada@example.com", c.name, c.organisation}).Words().In(lang.English); got != c.want {
			t.Errorf("%q of %q reads %q, want %q", c.name, c.organisation, got, c.want)
		}
	}
}

func TestTheHostIsTheSenderUnlessAColleagueHandedOver(t *testing.T) {
	ada := Person{"ada@example.com", "Ada", "Example Ltd"}
	d := &Document{Status: Pending, Sending: new(Sending{}.From(ada))}
	if host := d.HostedBy(&Signer{Delivery: ByEmail}); host != nil {
		t.Errorf("a signer by mail has the host %v", host)
	}
	if host := d.HostedBy(&Signer{Delivery: InPerson}); *host != ada {
		t.Errorf("the host is %v, want the sender", host)
	}
	if host := d.HostedBy(&Signer{Delivery: InPerson, Host: "bo@example.com", HostName: "Bo"}); *host != (Person{"bo@example.com", "Bo", "Example Ltd"}) {
		t.Errorf("the host is %v, want the colleague", host)
	}
}
