package plan

import "slices"

// A likeness gives the keys under which an item on the left matches one on the right.
type likeness struct{ left, right func(i int) string }

// pair matches items one to one, by each likeness in turn. It gives the index
// on the right of each item on the left, or -1.
func pair(lefts, rights int, likenesses ...likeness) []int {
	match, taken := slices.Repeat([]int{-1}, lefts), make([]bool, rights)
	for _, like := range likenesses {
		if !slices.Contains(match, -1) {
			break
		}
		free := map[string][]int{}
		for j := range rights {
			if !taken[j] {
				key := like.right(j)
				free[key] = append(free[key], j)
			}
		}
		for i := 0; i < lefts && len(free) > 0; i++ {
			if match[i] >= 0 {
				continue
			}
			if key := like.left(i); len(free[key]) > 0 {
				match[i], free[key] = free[key][0], free[key][1:]
				taken[match[i]] = true
			}
		}
	}
	return match
}
