/* Statements for line.c. */
if (x > 3)
	x -= 2;
else
	x++;




















/* Line 26 exists so that #line can name it. */
