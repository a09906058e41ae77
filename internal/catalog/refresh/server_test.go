package refresh

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	served     = `{"versions": [{"version": "1.0.0"}]}`
	indexPath  = "/index.json"
	emptyIndex = `{"providers": [{"addr": {"namespace": "example", "name": "unrelated"}}]}`
)

// A reply is one response of the fake registries.
type reply struct {
	status     int
	body       string
	retryAfter string
}

func ok(body string) reply { return reply{status: http.StatusOK, body: body} }

func inTerraform(source string) string { return "/terraform/v1/providers/" + source + "/versions" }
func inOpenTofu(source string) string  { return "/opentofu/v1/providers/" + source + "/versions" }

func listing(field, value string, page int) string {
	return fmt.Sprintf("/terraform/v2/providers?filter%%5B%s%%5D=%s&page%%5Bnumber%%5D=%d&page%%5Bsize%%5D=100", field, value, page)
}

func listed(nextPage string, sources ...string) reply {
	var data []string
	for _, source := range sources {
		data = append(data, fmt.Sprintf(`{"attributes": {"full-name": %q}}`, source))
	}
	return ok(fmt.Sprintf(`{"data": [%s], "meta": {"pagination": {"next-page": %s}}}`, strings.Join(data, ","), nextPage))
}

// A fixture is a catalog directory and a local server that plays both registries.
type fixture struct {
	t          *testing.T
	dir        string
	registries Registries
	pauses     []time.Duration

	mu      sync.Mutex
	replies map[string][]reply // by request; the last one repeats, and none means 404
}

// newFixture takes the tables' rows with spaces for tabs. It adds the landmark to the first.
func newFixture(t *testing.T, providers, onlyIn string) *fixture {
	f := &fixture{t: t, dir: t.TempDir(), replies: map[string][]reply{}}
	f.write("providers.tsv", strings.Join(providerColumns, " ")+"\n"+landmarkRow+providers)
	f.write("registries.tsv", strings.Join(registryColumns, " ")+"\n"+onlyIn)
	f.serve(inTerraform(landmark), inOpenTofu(landmark))
	f.on(listing("namespace", "hashicorp", 1), listed("null"))
	f.on(listing("tier", "official", 1), listed("null"))
	f.on(listing("tier", "partner", 1), listed("null"))
	f.on(indexPath, ok(emptyIndex))

	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	f.registries = Registries{server.URL + "/terraform", server.URL + "/opentofu", server.URL + indexPath}
	return f
}

const landmarkRow = landmark + " active - yes tfapi\n"

func (f *fixture) on(request string, replies ...reply) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.replies[request] = replies
}

func (f *fixture) serve(requests ...string) {
	for _, request := range requests {
		f.on(request, ok(served))
	}
}

func (f *fixture) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	replies := f.replies[r.RequestURI]
	if len(replies) == 0 {
		http.NotFound(w, r)
		return
	}
	if len(replies) > 1 {
		f.replies[r.RequestURI] = replies[1:]
	}
	w.Header().Set("Retry-After", replies[0].retryAfter)
	w.WriteHeader(replies[0].status)
	_, _ = io.WriteString(w, replies[0].body)
}

func (f *fixture) try() (Report, error) {
	return Run(f.dir, f.registries, func(d time.Duration) { f.pauses = append(f.pauses, d) })
}

func (f *fixture) run(wantFailures int) Report {
	f.t.Helper()
	report, err := f.try()
	if err != nil || len(report.Failures) != wantFailures {
		f.t.Fatalf("error %v and failures %v, want %d failures", err, report.Failures, wantFailures)
	}
	return report
}

func (f *fixture) write(name, text string) {
	if err := os.WriteFile(filepath.Join(f.dir, name), []byte(strings.ReplaceAll(text, " ", "\t")), 0o644); err != nil {
		f.t.Fatal(err)
	}
}

func (f *fixture) expect(providers, onlyIn string) {
	f.t.Helper()
	for name, want := range map[string]string{"providers.tsv": providers, "registries.tsv": onlyIn} {
		data, err := os.ReadFile(filepath.Join(f.dir, name))
		if err != nil {
			f.t.Fatal(err)
		}
		_, got, _ := strings.Cut(strings.ReplaceAll(string(data), "\t", " "), "\n")
		if got = strings.Replace(got, landmarkRow, "", 1); got != want {
			f.t.Errorf("%s has\n%swant\n%s", name, got, want)
		}
	}
}
