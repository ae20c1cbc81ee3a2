package dashboard

import "github.com/paraph/paraph/internal/lang"

const accountPath = "/app/account"

func (d *dashboard) accountRoutes() {
	d.private("GET /app/account", showAccount)
}

func showAccount(q *request) error {
	used, err := q.Documents.QuotaUsed(q.ctx, q.by)
	if err != nil {
		return err
	}
	use := lang.T("dashboard.sent_month_with_no").With(used)
	if quota := q.by.Account().MonthlyQuota; quota != nil {
		use = lang.T("dashboard.of_sent_this_month").With(used, *quota)
	}
	return q.show("account", use)
}
