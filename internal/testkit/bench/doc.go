// Package bench holds the benchmarks behind docs/performance.md. Each runs whole programs side by side and reports ratios.
package bench
