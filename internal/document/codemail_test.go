package document

import (
	"testing"
	"time"
)

func TestACodeKnowsTheFateOfItsOwnMailOnly(t *testing.T) {
	issued := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	news := func(event EventType, cause string) MailNews {
		return MailNews{Event: event, Kind: CodeMail, CausedAt: issued, Cause: cause}
	}
	for name, c := range map[string]struct {
		news []MailNews
		want string
	}{
		"refused":                {[]MailNews{news(MailDelayed, ""), news(MailFailed, "")}, "failed"},
		"sent after all":         {[]MailNews{news(MailDelayed, ""), news(MailSent, "")}, ""},
		"bounce reported first":  {[]MailNews{news(MailBounced, MailboxFull), news(MailSent, "")}, "bounced"},
		"marked as spam":         {[]MailNews{news(MailBounced, MarkedAsSpam)}, ""},
		"an earlier code's mail": {[]MailNews{{Event: MailFailed, Kind: CodeMail, CausedAt: issued.Add(-time.Minute)}}, ""},
		"another kind of mail":   {[]MailNews{{Event: MailFailed, Kind: "reminder", CausedAt: issued}}, ""},
	} {
		code := Code{IssuedAt: issued}
		for _, n := range c.news {
			code.noteMail(n)
		}
		if code.Mail != c.want {
			t.Errorf("%s: the mail is %q, want %q", name, code.Mail, c.want)
		}
	}
}
