package reports

import (
	"strconv"
	"time"

	"astore/extract/record"
)

// fact is a line of a name and a value.
type fact struct {
	name  string
	value cell
}

type facts []fact

// add leaves out an empty value.
func (f *facts) add(name, value string) { f.addCell(name, textCell(value)) }

func (f *facts) addCell(name string, value cell) {
	if value.text != "" {
		*f = append(*f, fact{name, value})
	}
}

func (f facts) table(notes ...string) Table {
	s := newSheet(
		textField("fact", "fact", func(f fact) cell { return textCell(f.name) }),
		textField("value", "value", func(f fact) cell { return f.value }))
	s.isList = true
	return s.add(plainLine, f...).table(notes...)
}

func textCell[T ~string](text T) cell { return cell{text: string(text), exact: string(text)} }

func countCell[T int | int32 | int64](n T) cell {
	return cell{text: Count(n), short: ShortCount(int64(n)), exact: strconv.FormatInt(int64(n), 10)}
}

func tokensCell(n *int64) cell {
	if n == nil {
		return cell{text: unknown, short: "?"}
	}
	return countCell(*n)
}

func exactly(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func secondsCell(seconds float64) cell {
	return cell{text: Duration(time.Duration(seconds * float64(time.Second))), exact: exactly(seconds)}
}

func timeCell(t record.Time, zone *time.Location, layout string) cell {
	if t == 0 {
		return cell{}
	}
	return cell{text: t.In(zone).Format(layout), short: t.In(zone).Format(time.DateOnly), exact: t.String()}
}
