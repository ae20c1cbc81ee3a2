// Package publiclinks tests the public link of a template, as its visitors and its account use it.
package publiclinks

import (
	"testing"

	"github.com/paraph/paraph/e2e/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }
