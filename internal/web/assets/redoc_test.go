package assets

import (
	"strings"
	"testing"
)

func TestRedocIsOfItsVersionAndFetchesNothingFromItsMaker(t *testing.T) {
	script := ask(t, RedocPath(), "").Body
	if !strings.Contains(script, `"`+strings.TrimSpace(redocVersion)+`"`) || strings.Contains(script, "cdn.redoc.ly") {
		t.Error("the bundle is not what scripts/update-redoc writes")
	}
}
