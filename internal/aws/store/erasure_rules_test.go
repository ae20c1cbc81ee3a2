package store

import "testing"

func TestEachKindOfItemHasARuleForErasing(t *testing.T) {
	for name := range itemKinds {
		if erasureRules[name].covers == nil {
			t.Errorf("items of the kind %s would outlive an erasure: add a row to erasureRules", name)
		}
	}
}
