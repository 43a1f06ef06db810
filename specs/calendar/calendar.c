/* Speaks Vibrato's text protocol: reads a date's fields in order, and writes those of the next day. */
#include <stdio.h>

static int length(int year, int month) {
  static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  int leap = year % 400 == 0 || (year % 4 == 0 && year % 100 != 0);
  return days[month - 1] + (month == 2 && leap);
}

int main(void) {
  int year, month, day;
  if (scanf("%d %d %d", &year, &month, &day) != 3 || month < 1 || month > 12) {
    fputs("expected a year, a month and a day\n", stderr);
    return 1;
  }
  if (++day > length(year, month)) {
    day = 1;
    if (++month > 12) {
      month = 1;
      year++;
    }
  }
  printf("%d\n%d\n%d\n", year, month, day);
  return 0;
}
