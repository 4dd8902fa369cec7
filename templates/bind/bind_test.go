package bind

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

type node interface{ node() }

type leaf struct {
	Wait time.Duration `json:"wait"`
	ID   uint64        `json:"id"`
}

type branch struct {
	Nodes []node `json:"nodes"`
}

func (leaf) node()    {}
func (*branch) node() {}

var echo = Func(
	func(_ context.Context, in branch) (any, error) { return in, nil },
	Union("type", map[string]node{"leaf": leaf{}, "branch": &branch{}}),
)

func randomNodes(r *rand.Rand, depth int) string {
	var nodes []string
	for range r.IntN(depth + 1) {
		id, _ := json.Marshal(r.Uint64())
		if r.IntN(2) == 0 {
			nodes = append(nodes, `{"type":"leaf","wait":"`+time.Duration(r.Int64()).String()+`","id":`+string(id)+`}`)
		} else {
			nodes = append(nodes, `{"type":"branch","nodes":`+randomNodes(r, depth-1)+`}`)
		}
	}
	return "[" + strings.Join(nodes, ",") + "]"
}

func TestValuesComeBackAsTheyWent(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		sent := `{"nodes":` + randomNodes(r, 4) + `}`
		if got, err := echo(t.Context(), json.RawMessage(sent)); err != nil || string(got) != sent {
			t.Fatalf("sent %s, got %s (%v)", sent, got, err)
		}
	}
}

func TestWholeNumbersAreIntegers(t *testing.T) {
	got := string(plainIntegers([]byte(`["\" 2.0",2.0,1e3,-12.50e1,2.5,1e400,18446744073709551615.0]`)))
	if want := `["\" 2.0",2,1000,-125,2.5,1e400,18446744073709551615]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatDoesNotFitIsAnError(t *testing.T) {
	for _, sent := range []string{
		`{"nodes":[{"type":"twig"}]}`, `{"nodes":[{"id":1}]}`, `{"nodes":[{"type":"leaf","wait":5}]}`,
		`{"nodes":[{"type":"leaf","id":-1}]}`, `{"nodes":[{"type":"leaf","weight":1}]}`,
	} {
		if got, err := echo(t.Context(), json.RawMessage(sent)); err == nil {
			t.Errorf("%s gave %s", sent, got)
		}
	}
	notANumber := Func(func(context.Context, struct{}) (any, error) { return math.NaN(), nil })
	if _, err := notANumber(t.Context(), json.RawMessage(`{}`)); err == nil || !strings.Contains(err.Error(), "the function ran") {
		t.Errorf("got %v, want an error that says the function ran", err)
	}
}
