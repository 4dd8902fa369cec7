package site

import "fmt"

// Product is one thing that the shop sells.
type Product struct {
	ID                           int
	Name, Category, Price, Shelf string
	InStock                      bool
	Notes                        string
}

type order struct {
	Number   int    `json:"number"`
	Customer string `json:"customer"`
	Total    string `json:"total"`
	Status   string `json:"status"`
}

var categories = []string{"Deck", "Galley", "Rigging"}

func stock() []Product {
	var products []Product
	for _, thing := range []string{"Anchor", "Kettle", "Shackle", "Lantern", "Skillet", "Pulley", "Compass"} {
		for _, material := range []string{"Brass", "Copper", "Iron", "Oak", "Steel", "Tin"} {
			n := len(products)
			products = append(products, Product{
				ID:       101 + n,
				Name:     material + " " + thing,
				Category: categories[n/6%len(categories)],
				Price:    fmt.Sprintf("%d.%02d", 8+n*7%60, n*37%100),
				Shelf:    fmt.Sprintf("%c-%d", 'A'+n%5, 310+n*13),
				InStock:  n%4 != 0,
				Notes:    fmt.Sprintf("Made by hand in batch %d. Rinse it in fresh water after each voyage.", 7000+n*19),
			})
		}
	}
	return products
}

func orders() []order {
	all := make([]order, 8)
	for n := range all {
		all[n] = order{
			Number:   5001 + n,
			Customer: []string{"North Pier Ferries", "Gull Rock Sailing Club", "Saltmarsh Tours"}[n%3],
			Total:    fmt.Sprintf("%d.50", 40+n*23),
			Status:   []string{"Packed", "Shipped"}[n%2],
		}
	}
	return all
}
