export const rehearsalRoutes = {};
