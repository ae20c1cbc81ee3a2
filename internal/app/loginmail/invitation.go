package loginmail

import (
	"context"
	"crypto/rand"
	"time"

	"github.com/google/uuid"

	"github.com/paraph/paraph/internal/account"
	"github.com/paraph/paraph/internal/aws/store"
)

// InvitationLife is how long an invitation's link works. After that, the invited person logs in as anyone does.
const InvitationLife = 7 * 24 * time.Hour

// QueueInvitation has a link mailed to an invited member. Since it lives long and may be passed on, it opens no other account.
func (s *Service) QueueInvitation(ctx context.Context, in account.Membership, inviterID string) error {
	token := rand.Text()
	secret, err := s.keyring.Encrypt(ctx, []byte(token), store.MemberInvitationMail)
	if err != nil {
		return err
	}
	pass := store.NewPass(in, in.Member.AddedAt.Add(InvitationLife))
	pass.Confined = true
	if err := s.store.CreateLogin(ctx, token, pass); err != nil {
		return err
	}
	return s.queue(ctx, &store.Mail{
		ID: uuid.NewString(), Kind: store.MemberInvitationMail, AccountID: in.Account.ID, MemberID: in.Member.ID, InviterID: inviterID, Secret: secret,
	})
}
