// SPDX-License-Identifier: GPL-2.0 OR BSD-2-Clause
/* The least that a dissector on libpcap can do: read each packet, and count it. */
#include <err.h>
#include <pcap/pcap.h>
#include <stdio.h>

int main(int argc, char **argv)
{
	char cause[PCAP_ERRBUF_SIZE];
	struct pcap_pkthdr *header;
	unsigned long count = 0;
	const u_char *bytes;
	pcap_t *capture;
	int status;

	if (argc != 2)
		errx(2, "usage: bench-pcap-loop CAPTURE");
	capture = pcap_open_offline(argv[1], cause);
	if (!capture)
		errx(1, "%s", cause);
	while ((status = pcap_next_ex(capture, &header, &bytes)) > 0)
		count++;
	if (status == PCAP_ERROR)
		errx(1, "%s", pcap_geterr(capture));
	pcap_close(capture);
	printf("%lu packets\n", count);
	return 0;
}
