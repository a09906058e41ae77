package refresh

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/tfwire/tfwire/project"
)

const (
	attempts       = 4
	firstPause     = time.Second
	longestPause   = 2 * time.Minute
	requestTimeout = 2 * time.Minute
	largestAnswer  = 256 << 20 // OpenTofu's index lists every release of every provider
)

var errNotFound = errors.New("404 Not Found")

// A transientError may go away if the request is repeated.
type transientError struct {
	error
	retryAfter time.Duration // zero if the server did not say
}

var httpClient = http.Client{Timeout: requestTimeout}

// getJSON decodes the document at an address. The error for a 404 wraps errNotFound.
func (r *refresher) getJSON(address string, document any) error {
	body, err := get(address)
	for attempt := 1; attempt < attempts; attempt++ {
		transient, ok := errors.AsType[transientError](err)
		if !ok {
			break
		}
		r.sleep(min(max(transient.retryAfter, firstPause<<(attempt-1)), longestPause))
		body, err = get(address)
	}
	if err == nil {
		err = json.Unmarshal(body, document)
	}
	if err != nil {
		return fmt.Errorf("GET %s: %w", address, err)
	}
	return nil
}

func get(address string) ([]byte, error) {
	request, err := http.NewRequest(http.MethodGet, address, http.NoBody)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", project.Name+" catalog refresh (+"+project.Home+")")
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, transientError{error: err}
	}
	defer func() { _ = response.Body.Close() }()

	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return nil, errNotFound
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		return nil, transientError{errors.New(response.Status), retryAfter(response.Header)}
	case status != http.StatusOK:
		return nil, errors.New(response.Status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, largestAnswer))
	if err != nil {
		return nil, transientError{error: err}
	}
	return body, nil
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(value, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(value); err == nil {
		return time.Until(date)
	}
	return 0
}
