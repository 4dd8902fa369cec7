package rawjson

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"mcpgen/templates/domain"
)

func TestTidyKeepsNumbersOrderAndRepeatedKeys(t *testing.T) {
	got, valid := Tidy("{ \"z\" : 1.10 ,\n\"z\": [ 9007199254740993, \"caf\\u00e9 \\/ <b>\\n\", \"a\xffb\" ] }")
	if want := `{"z":1.10,"z":[9007199254740993,"café / <b>\n","a` + "\uFFFD" + `b"]}`; string(got) != want || !valid {
		t.Errorf("got %s", got)
	}
}

func TestTidyRefusesWhatIsNotOneValue(t *testing.T) {
	bottomless := strings.Repeat("[", 1<<20) + strings.Repeat("]", 1<<20)
	for _, text := range []string{"", "{", "1 2", `{"a":1,}`, "\"a\nb\"", "NaN", bottomless} {
		if got, valid := Tidy(domain.JSON(text)); valid || string(got) != text {
			t.Errorf("%.20q gave %.20q, %v", text, got, valid)
		}
	}
}

func TestFields(t *testing.T) {
	const object = `{"a.b":1,"":{"c":2},"q\"":3}`
	if got := Field(object, "a.b") + Field(object, "") + Field(object, `q"`) + Field(object, "c") + Field("[4]", ""); got != `1{"c":2}3` {
		t.Errorf("got %s", got)
	}
	if got := WithField(WithField(object, "", "0"), "new", "5"); got != `{"a.b":1,"":0,"q\"":3,"new":5}` {
		t.Errorf("got %s", got)
	}
}

func FuzzTidy(f *testing.F) {
	f.Add(`{"a\u0000" : ["\ud83d\ude00\ud83d", 1e5, {}], "\\": ""}`)
	f.Add("[ [], \"\xff\\\\\", null ]")
	f.Fuzz(func(t *testing.T, text string) {
		tidy, valid := Tidy(domain.JSON(text))
		if valid != json.Valid([]byte(text)) {
			t.Fatalf("valid is %v", valid)
		}
		var before, after any
		if json.Unmarshal([]byte(text), &before) != nil {
			return
		}
		if json.Unmarshal([]byte(tidy), &after) != nil || !reflect.DeepEqual(before, after) {
			t.Fatalf("the value changed to %s", tidy)
		}
		if tidy.IsObject() && Object(Members(tidy)) != tidy || tidy.IsList() && List(Items(tidy)) != tidy {
			t.Fatalf("the parts of %s do not make it up", tidy)
		}
	})
}
