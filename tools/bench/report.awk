# SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
# One row of the report. Each input line is a round: seconds and KiB of one side, then of the other.

# Sorts @values in place.
function median(values, i, j, value) {
	for (i = 2; i <= NR; i++) {
		value = values[i]
		for (j = i; j > 1 && values[j - 1] > value; j--)
			values[j] = values[j - 1]
		values[j] = value
	}
	return (values[int((NR + 1) / 2)] + values[int(NR / 2) + 1]) / 2
}

function duration(seconds) {
	if (seconds < 1e-3)
		return sprintf("%.2f us", seconds * 1e6)
	return seconds < 1 ? sprintf("%.1f ms", seconds * 1e3) : sprintf("%.2f s", seconds)
}

{
	first[NR] = $1; first_memory[NR] = $2
	second[NR] = $3; second_memory[NR] = $4
	ratios[NR] = $1 / $3
}

END {
	ratio = median(ratios)
	format = ratio < 3 ? "%.2fx (%.2f to %.2f)" : "%.1fx (%.1f to %.1f)"
	spread = sprintf(format, ratio, ratios[1], ratios[NR])
	if (median(first_memory))
		memory = sprintf("%.1f against %.1f", median(first_memory) / 1024,
				 median(second_memory) / 1024)
	printf "%-14s %10s %10s  %-26s %s\n", name, duration(median(first)),
	       duration(median(second)), spread, memory
}
