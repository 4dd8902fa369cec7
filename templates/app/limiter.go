package app

import (
	"maps"
	"math"
	"sync"

	"golang.org/x/time/rate"

	"mcpgen/templates/domain"
)

// autoRate is far above what a model needs, and stops a loop that has run away.
const autoRate = 100

// limiter holds each caller to a rate, with a burst of one second's calls.
type limiter struct {
	perSecond float64
	// sparesLocal is set when the operator chose no rate.
	sparesLocal bool

	mu      sync.Mutex
	buckets map[identity]*rate.Limiter
	sweepAt int
}

// identity is the part of a caller that tells it from the others.
type identity struct{ tenant, client string }

func identify(caller domain.Caller) identity { return identity{caller.Tenant, caller.Client} }

func newLimiter(perSecond float64) *limiter {
	l := &limiter{perSecond: perSecond, buckets: map[identity]*rate.Limiter{}}
	if perSecond == domain.AutoRateLimit {
		l.perSecond, l.sparesLocal = autoRate, true
	}
	return l
}

func (l *limiter) allow(caller domain.Caller) error {
	who := identify(caller)
	if l.perSecond == 0 || l.sparesLocal && who == (identity{}) {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.buckets[who] == nil {
		l.sweep()
		l.buckets[who] = rate.NewLimiter(rate.Limit(l.perSecond), int(math.Ceil(l.perSecond)))
	}
	if l.buckets[who].Allow() {
		return nil
	}
	refusal := domain.Errorf(domain.RateLimited, "this caller may make %g calls a second (MCPGEN_RATE_LIMIT); wait, and try again", l.perSecond)
	refusal.Retryable = true
	return refusal
}

// sweep forgets the callers whose buckets are full, as a new one's would be.
func (l *limiter) sweep() {
	if len(l.buckets) < l.sweepAt {
		return
	}
	maps.DeleteFunc(l.buckets, func(_ identity, bucket *rate.Limiter) bool { return bucket.Tokens() >= float64(bucket.Burst()) })
	l.sweepAt = 2*len(l.buckets) + 64
}
