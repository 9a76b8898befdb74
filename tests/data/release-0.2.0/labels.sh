# The labels of the tables, JSON files and sweep that commands.txt leaves, with its output in `out`.
{
  sed -n 's/^\([A-Z[].\{0,30\}[^ ]\) \{1,\}= .*/\1/p; s/^\(.\{11\}\) : .* sec$/\1/p' out | sed 's/ *=.*//'
  sed -n 's/^ *\("[^"]*"\): .*/\1/p' r.json perf/data/*
  head -n 1 s.csv | tr , '\n'
} | LC_ALL=C sort -u
