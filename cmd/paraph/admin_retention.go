package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/paraph/paraph/internal/account"
)

// retentionFlag is a retention as the operator types it. A given retention of no days is off.
type retentionFlag struct {
	given bool
	days  int
}

func (r *retentionFlag) UnmarshalText(typed []byte) error {
	text := strings.TrimSpace(string(typed))
	if strings.EqualFold(text, "off") {
		text = "0"
	}
	days, err := strconv.Atoi(text)
	if err != nil || days < 0 || days > account.MaxRetentionDays {
		return fmt.Errorf("expected a whole number of days from 1 to %d, or off", account.MaxRetentionDays)
	}
	*r = retentionFlag{given: true, days: days}
	return nil
}

type withRetention struct {
	RetentionDays retentionFlag `placeholder:"N|off" help:"Delete finished documents for good N days after they ended, once no lock holds them. Earlier ones go too, from the next minute. 0 or off keeps them, as a new account does."`
}
