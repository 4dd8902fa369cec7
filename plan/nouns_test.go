package plan

import "testing"

func TestSingularAndPlural(t *testing.T) {
	for one, several := range map[string]string{
		"repo": "repos", "pot": "pots", "build_cache": "build_caches", "order status": "order statuses", "person": "people", "dns": "dns", "": "",
	} {
		if Plural(one) != several || Singular(several) != one {
			t.Errorf("%q gives %q, and %q gives %q", one, Plural(one), several, Singular(several))
		}
	}
}
