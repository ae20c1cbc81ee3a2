package document

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/paraph/paraph/internal/account"
)

func forwardable(signers int) *Document {
	d := &Document{Owner: Owner{Mode: account.Live}, Status: Pending, Sending: &Sending{ExpiryDays: 5}}
	for i := range signers {
		options := SignerOptions{Action: ToApprove, AllowForwarding: true, Group: 1}
		d.Signers = append(d.Signers, Signer{ID: itoa(i), Email: "first@example.com", Status: Awaited, Delivery: ByEmail, SignerOptions: options})
	}
	d.passTurn(epoch)
	return d
}

func TestAForwardGivesTheFullTimeToOneSignerAndKeepsEveryAddressFindable(t *testing.T) {
	d, now := forwardable(2), epoch.Add(4*day)
	s, other := &d.Signers[0], &d.Signers[1]
	if _, err := d.Forward(s.ID, s.LinkGeneration, "typo@example.com", " Bo\n\u202eLee ", now); err != nil {
		t.Fatal(err)
	}
	if s.Name != "Bo Lee" || !s.ExpiresAt.Equal(now.Add(5*day)) || !other.ExpiresAt.Equal(epoch.Add(5*day)) || s.ForwardedBy() == nil {
		t.Errorf("the signers are %+v", d.Signers)
	}
	if _, err := d.Forward(other.ID, other.LinkGeneration, "late@example.com", "", now.Add(day)); !errors.Is(err, ErrLinkOverdue) {
		t.Errorf("a forward after the deadline: %v", err)
	}
	if _, err := d.Correct(s.ID, Correction{Email: new("right@example.com")}, now); err != nil || s.ForwardedBy() != nil {
		t.Errorf("an address that the sender chose counts as forwarded to: %v", err)
	}
	d.Signers = d.Signers[:1]
	for _, email := range []string{"first@example.com", "typo@example.com", "right@example.com"} {
		if !d.Involves(email) {
			t.Errorf("%s is not found", email)
		}
	}
}

func TestForwardsLeaveRoomToFinish(t *testing.T) {
	d := forwardable(MaxSigners)
	// JSON writes each of these characters in six bytes.
	name, local := strings.Repeat("<", MaxForwardName), strings.Repeat("&", 60)
	d.Message = strings.Repeat("x", maxDraftBytes-d.size()-20_000)
	refused := 0
	for round := range MaxForwards {
		for i := range d.Signers {
			trial := *d
			trial.Signers = append([]Signer{}, d.Signers...)
			_, err := trial.Forward(itoa(i), d.Signers[i].LinkGeneration, local+itoa(round)+"@example.com", name, epoch.Add(time.Hour))
			switch {
			case err == nil:
				*d = trial
			case errors.Is(err, errForwardsUsedUp):
				refused++
			default:
				t.Fatal(err)
			}
		}
	}
	d.NewLinks = nil // the refused trials have shared it
	if refused == 0 || len(d.Signers[0].Forwards) == 0 || d.size() > maxDraftBytes {
		t.Errorf("%d forwards were refused, and the document takes %d bytes", refused, d.size())
	}
}
