package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"astore/extract/record"
	"astore/load"
)

// survey looks at the exports that a refresh is to merge, if there are any.
func (a *app) survey(info load.Info, intake load.Intake, how refresh) (*load.Arrivals, error) {
	survey := load.Survey{Host: info.Host, Exporting: cmp.Or(a.scope.Host, info.Host)}
	switch {
	case len(how.imports) > 0:
		arrivals := a.dir.Survey(load.Survey{Host: info.Host, Dirs: how.imports}, intake)
		return arrivals, arrivals.Refusal(how.imports)
	case how.exportTo != "":
		survey.Dirs, survey.OnlyExporting = []string{how.exportTo}, true
		if arrivals := a.dir.Survey(survey, intake); len(arrivals.New) > 0 {
			return arrivals, nil
		}
	case how.sync && a.config.Sync != "":
		survey.Dirs = []string{a.config.Sync}
		return a.dir.Survey(survey, intake), nil
	}
	return nil, nil
}

// finishSync writes this host's export into the sync folder, unless that is out of reach.
func (a *app) finishSync(lock *load.Lock, result *refreshed) error {
	if result.arrivals == nil || slices.ContainsFunc(result.arrivals.Problems, func(p record.Problem) bool { return p.Path == a.config.Sync }) {
		return nil
	}
	a.sayImported(result.arrivals)
	exported, err := lock.Export(a.ctx, load.Export{Dir: a.config.Sync, Host: a.scope.Host}, result.info)
	if err == nil && exported.Written > 0 {
		a.sayExported(exported, a.config.Sync)
	}
	return err
}

func (a *app) sayImported(arrivals *load.Arrivals) {
	var hosts []string
	for _, arrival := range arrivals.New {
		hosts = append(hosts, arrival.Host())
	}
	if len(hosts) > 0 {
		a.say("Imported %s.", strings.Join(slices.Compact(hosts), ", "))
	}
}
